using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace Sightline.Tests
{
    /// <summary>Enough JSON for the driver, since Mono has none. Every plain value is read as a string.</summary>
    internal static class Json
    {
        private static readonly Regex Token = new Regex(@"""[^""\\]*(\\.[^""\\]*)*""|[\[\]{}]|[^\s,:\[\]{}""]+");

        public static Dictionary<string, object> Parse(string text)
        {
            Match token = Token.Match(text);
            return (Dictionary<string, object>)Take(ref token);
        }

        public static string Print(object value)
        {
            CultureInfo plain = CultureInfo.InvariantCulture;
            if (value is string text)
            {
                return '"' + Regex.Replace(text, @"[^ !#-\[\]-~]", found => $"\\u{(int)found.Value[0]:x4}") + '"';
            }
            if (value is Dictionary<string, object> members)
            {
                return "{" + string.Join(",", members.Select(each => Print(each.Key) + ":" + Print(each.Value))) + "}";
            }
            if (value is IEnumerable items)
            {
                return "[" + string.Join(",", items.Cast<object>().Select(Print)) + "]";
            }
            if (value is float || value is double)
            {
                return Print(Convert.ToDouble(value, plain).ToString("G17", plain));
            }
            return value == null ? "null" : Convert.ToDecimal(value, plain).ToString(plain);
        }

        private static object Take(ref Match token)
        {
            string text = token.Value;
            token = token.NextMatch();
            if (text != "[" && text != "{")
            {
                return text[0] == '"' ? Regex.Unescape(text.Substring(1, text.Length - 2)) : text;
            }
            var items = new List<object>();
            while (token.Value != "]" && token.Value != "}")
            {
                items.Add(Take(ref token));
            }
            token = token.NextMatch();
            return text == "["
                ? (object)items
                : Enumerable.Range(0, items.Count / 2).ToDictionary(i => (string)items[2 * i], i => items[2 * i + 1]);
        }
    }
}
