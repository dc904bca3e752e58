# Chooses places to ask about in an unknown level. The input is `sightline describe` as JSON.

def low: [.min_x, .min_y, .min_z];
def high: [.max_x, .max_y, .max_z];
def between($a; $b; $shares): [range(3) | $a[.] + ($b[.] - $a[.]) * $shares[.]];
def centre: between(low; high; [0.5, 0.5, 0.5]);
def up: if .[0].flags | contains("y-up") then 1 else 2 end;
def distance($other): [range(3) as $i | .[$i] - $other[$i] | . * .] | add;
def csv: map(. * 1000 | round / 1000 + 0 | tostring) | join(",");

# Markers stand where players go. A level without any is probed on a grid, from low down.
def probes:
  up as $up
  | [.[] | select(.kind == "object" and .triangles == 0) | centre] as $markers
  | if $markers | length > 2 then $markers[:200][]
    else .[0] | between(low; high;
      [range(1; 12) / 12] as $steps | [$steps, $steps] | combinations | .[:$up] + [0.2] + .[$up:])
    end;

# Given the ground's answers for the probes, prints an eye, a direction and sight lines.
def questions($floors):
  up as $up
  | (.[0] | centre) as $middle
  | (.[0] | low | distance($middle) | sqrt / 40) as $eye_height
  | [probes] as $probes
  | [$floors[] | select(.status == "found") | .height as $height
     | $probes[.index] | .[$up] = $height + $eye_height]
  | (if length > 1 then . else $probes end) | unique | sort_by(distance($middle))
  | .[0] as $eye
  | sort_by(distance($eye)) | [.[1] // $eye, .[-1]] as $targets
  | [range(3) | $targets[0][.] - $eye[.]] | .[$up] = 0
  | (if map(fabs) | max < 0.001 then [1, 0, 0] else . end) as $forward
  | ($eye, $forward | csv), ($targets | map($eye + . | csv) | join(" "))
;
