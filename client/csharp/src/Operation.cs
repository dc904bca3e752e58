namespace Sightline
{
    /// <summary>What the schema says of a kind of operation.</summary>
    internal sealed class Operation
    {
        public Operation(int number, string name, bool onlyReads, bool isAboutTheDaemon, bool keepsSets)
        {
            Number = number;
            Name = name;
            OnlyReads = onlyReads;
            IsAboutTheDaemon = isAboutTheDaemon;
            KeepsSets = keepsSets;
        }

        public int Number { get; }

        public string Name { get; }

        /// <summary>So it is safe to repeat.</summary>
        public bool OnlyReads { get; }

        /// <summary>So it needs no world.</summary>
        public bool IsAboutTheDaemon { get; }

        /// <summary>It reports what entered and left sets that the daemon keeps.</summary>
        public bool KeepsSets { get; }
    }
}
