using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;

namespace Sightline.Tests
{
    /// <summary>Between JSON and the library's public types. Only expressions can carry its spans.</summary>
    internal static class Reflection
    {
        /// <summary>Calls the batch's method with named arguments, and gives its Pending.</summary>
        public static object Add(Batch batch, string kind, Dictionary<string, object> query)
        {
            MethodInfo method = typeof(Batch).GetMethod(Capitalized(kind));
            ParameterInfo[] parameters = method.GetParameters();
            foreach (string unknown in query.Keys.Except(parameters.Select(each => each.Name)))
            {
                throw new MissingFieldException(kind, unknown);
            }
            IEnumerable<Expression> arguments = parameters.Select(each =>
                query.TryGetValue(each.Name, out object given)
                    ? Value(each.ParameterType, given)
                    : Expression.Default(each.ParameterType));
            return Run(Expression.Call(Expression.Constant(batch), method, arguments));
        }

        public static T Make<T>(object json) => (T)Run(Value(typeof(T), json));

        public static object Get(object owner, string name)
        {
            Expression property = Expression.Property(Expression.Constant(owner), name);
            bool isSpan = property.Type.Name == typeof(ReadOnlySpan<>).Name;
            return Run(isSpan ? Expression.Call(property, "ToArray", null) : property);
        }

        public static object ToJson(object value)
        {
            Type type = value?.GetType();
            if (value is Result)
            {
                return type.GetProperties().ToDictionary(each => each.Name, each => ToJson(Get(value, each.Name)));
            }
            if (value is Result[] results)
            {
                return results.Select(ToJson);
            }
            return type?.Name != typeof(Runs<>).Name
                ? value
                : Enumerable.Range(0, (int)Get(value, "Count"))
                    .Select(item => type.GetProperty("Item").GetValue(value, new object[] { item }));
        }

        private static string Capitalized(string name) => char.ToUpperInvariant(name[0]) + name.Substring(1);

        private static object Run(Expression body) =>
            Expression.Lambda<Func<object>>(Expression.Convert(body, typeof(object))).Compile()();

        private static Expression Value(Type type, object json) => json is List<object> items
            ? (Expression)Expression.Convert(Expression.Constant(ToArray(type, items)), type)
            : Expression.Constant(Plain(type, json), type);

        private static Array ToArray(Type listType, List<object> items)
        {
            Type type = listType.GenericTypeArguments[0];
            var array = Array.CreateInstance(type, items.Count);
            for (int i = 0; i < items.Count; i++)
            {
                array.SetValue(Plain(type, items[i]), i);
            }
            return array;
        }

        private static object Plain(Type type, object json)
        {
            type = Nullable.GetUnderlyingType(type) ?? type;
            if (json is List<object> items)
            {
                return Activator.CreateInstance(type, new object[] { ToArray(type, items) });
            }
            if (json is Dictionary<string, object> members)
            {
                return members.ContainsKey("id64") ? Plain(type, members["id64"]) : Struct(type, members);
            }
            string text = (string)json;
            return type == typeof(bool) ? text == "true" || text == "1"
                : type.IsEnum ? Enum.Parse(type, text)
                : Convert.ChangeType(text, type, CultureInfo.InvariantCulture);
        }

        private static object Struct(Type type, Dictionary<string, object> members)
        {
            object made = Activator.CreateInstance(type);
            foreach (KeyValuePair<string, object> each in members)
            {
                PropertyInfo property = type.GetProperty(Capitalized(each.Key));
                property.SetValue(made, Plain(property.PropertyType, each.Value));
            }
            return made;
        }
    }
}
