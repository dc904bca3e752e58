using System;

namespace Sightline
{
    /// <summary>Where the daemon is, and how patient to be with it.</summary>
    public sealed class ClientOptions
    {
        private const int MostReplyBytes = 1 << 30;

        /// <summary>HOST:PORT or unix:PATH. Default: $SIGHTLINE_SERVER, then 127.0.0.1:7370.</summary>
        public string Address { get; set; }

        /// <summary>Default: $SIGHTLINE_TOKEN.</summary>
        public string Token { get; set; }

        /// <summary>Default: the daemon's only world, or the instance's.</summary>
        public string World { get; set; }

        /// <summary>Default: the world as it was loaded.</summary>
        public string Instance { get; set; }

        /// <summary>For each request. Default 30 s. It may be Timeout.InfiniteTimeSpan.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(30);

        /// <summary>For each attempt to connect. Default 5 s.</summary>
        public TimeSpan ConnectTimeout { get; set; } = TimeSpan.FromSeconds(5);

        /// <summary>How long to try after losing the connection. Default 5 s. Zero: never.</summary>
        public TimeSpan ReconnectTime { get; set; } = TimeSpan.FromSeconds(5);

        /// <summary>A longer reply ends the connection. Default 256 MiB, and at most 1 GiB.</summary>
        public int MaxReplyBytes { get; set; } = 256 << 20;

        internal static TimeSpan Checked(TimeSpan span, string name) =>
            span == System.Threading.Timeout.InfiniteTimeSpan || span.TotalMilliseconds > int.MaxValue
                ? System.Threading.Timeout.InfiniteTimeSpan
                : span >= TimeSpan.Zero ? span : throw new ArgumentOutOfRangeException(name, "it is negative");

        /// <summary>A checked copy, with the defaults filled in.</summary>
        internal ClientOptions Resolved() => new ClientOptions
        {
            Address = NonEmpty(Address)
                ?? NonEmpty(Environment.GetEnvironmentVariable("SIGHTLINE_SERVER"))
                ?? "127.0.0.1:7370",
            Token = (Token ?? Environment.GetEnvironmentVariable("SIGHTLINE_TOKEN") ?? "").Trim(),
            World = Client.CheckedName(World, nameof(World)),
            Instance = Client.CheckedName(Instance, nameof(Instance)),
            Timeout = Checked(Timeout, nameof(Timeout)),
            ConnectTimeout = Checked(ConnectTimeout, nameof(ConnectTimeout)),
            ReconnectTime = Checked(ReconnectTime, nameof(ReconnectTime)),
            MaxReplyBytes = Math.Min(MaxReplyBytes, MostReplyBytes),
        };

        private static string NonEmpty(string text) => string.IsNullOrEmpty(text) ? null : text;
    }
}
