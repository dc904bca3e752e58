namespace Sightline.Tests
{
    internal static class Program
    {
        /// <summary>The arguments are "driver", the name of a check, or those of Lines.Run.</summary>
        private static void Main(string[] arguments)
        {
            switch (arguments[0])
            {
                case "driver": Driver.Run(); break;
                case "allocations": Allocations.Run(); break;
                case "habits": Habits.RunAsync().GetAwaiter().GetResult(); break;
                default: Lines.Run(arguments[0], arguments[1]); break;
            }
        }
    }
}
