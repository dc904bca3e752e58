# Turns --help into roff. With `command` set, the whole text becomes one section.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    sub(/^ +/, "", text)
    return "\\&" text
}

function verbatim(text) {
    print ".EX\n" escaped(text) "\n.EE"
}

function heading(title) {
    print command ? ".PP\n.B " title : ".SH " toupper(title)
    section = title
}

NR == 1 {
    print command ? ".SH SIGHTLINE " toupper(command) : ".SH SYNOPSIS"
    sub(/^Usage:/, "")
    section = "Usage"
}
section == "Usage" && /^$/ {
    print command ? ".PP" : ".SH DESCRIPTION"
    section = "Description"
    next
}
section == "Usage" { verbatim($0); next }
/^$/ { after_blank = 1; next }
/^[A-Z][^.]*:$/ { heading(substr($0, 1, length($0) - 1)); after_blank = 0; next }
section ~ /^Example/ && /^ / { verbatim($0); next }

# An option with its value, which is one space away, or a command.
/^  -/ && section == "Description" { heading("Options") }
match($0, /^  (-[^ ]+( [^ ]+)?)/) || (section == "Commands" && match($0, /^  [a-z][^ ]*/)) {
    print ".TP\n\\fB" escaped(substr($0, 1, RLENGTH)) "\\fR"
    $0 = substr($0, RLENGTH + 1)
    after_blank = 0
    if (NF) print escaped($0)
    next
}
section == "Commands" && /^   / { verbatim($0); next }
{
    if (after_blank) print ".PP"
    after_blank = 0
    print escaped($0)
}
