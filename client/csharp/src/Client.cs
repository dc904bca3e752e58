using System;
using System.Threading;
using System.Threading.Tasks;

namespace Sightline
{
    /// <summary>
    /// Asks a daemon. Any thread may use it. Requests that overlap share the connection, and are
    /// answered in order.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        // Small enough that taking one in does not hold up the daemon's other clients.
        private const int SliceBytes = 256 << 10;

        private long _worldHash;

        private Client(Connection connection, string world, string instance, TimeSpan timeout)
        {
            Connection = connection;
            World = world;
            Instance = instance;
            Timeout = timeout;
        }

        /// <summary>The world that its requests name, or null.</summary>
        public string World { get; }

        /// <summary>The instance that its requests name, or null.</summary>
        public string Instance { get; }

        /// <summary>For each request.</summary>
        public TimeSpan Timeout { get; }

        /// <summary>Of the world that last answered it. When that changes, so may indices.</summary>
        public ulong WorldHash => unchecked((ulong)Interlocked.Read(ref _worldHash));

        /// <summary>The connections made so far. When it rises, instances that were not lasting are gone.</summary>
        public long ConnectionCount => Connection.SocketCount;

        internal Connection Connection { get; }

        /// <summary>Blocks until the daemon has answered, so a wrong address or token shows here.</summary>
        public static Client Connect(ClientOptions options = null) =>
            ConnectAsync(options).GetAwaiter().GetResult();

        /// <summary>Completes once the daemon has answered, so a wrong address or token shows here.</summary>
        public static async Task<Client> ConnectAsync(
            ClientOptions options = null, CancellationToken cancellationToken = default)
        {
            options = (options ?? new ClientOptions()).Resolved();
            var client = new Client(new Connection(options), options.World, options.Instance, options.Timeout);
            try
            {
                await client.WithTimeout(options.ConnectTimeout).PingAsync(cancellationToken).ConfigureAwait(false);
                return client;
            }
            catch
            {
                client.Dispose();
                throw;
            }
        }

        /// <summary>A client for an instance or another world, which shares this connection.</summary>
        public Client On(string world = null, string instance = null) => new Client(
            Connection, CheckedName(world, nameof(world)) ?? World, CheckedName(instance, nameof(instance)), Timeout);

        /// <summary>A client with another time-out, which shares this connection.</summary>
        public Client WithTimeout(TimeSpan timeout) =>
            new Client(Connection, World, Instance, ClientOptions.Checked(timeout, nameof(timeout)));

        /// <summary>
        /// Makes the batch pending, and never blocks. Test its IsPending later, or call its Wait.
        /// </summary>
        public void Send(Batch batch) => Begin(batch);

        /// <summary>Sends the batch, and blocks until it is answered.</summary>
        /// <param name="batch">It holds the results afterwards.</param>
        /// <param name="check">Throw the first error among the operations, if there is one.</param>
        public void Call(Batch batch, bool check = true)
        {
            Begin(batch);
            batch.Wait(check);
        }

        /// <summary>Sends the batch, and completes when it is answered.</summary>
        /// <param name="batch">It holds the results afterwards.</param>
        /// <param name="check">Throw the first error among the operations, if there is one.</param>
        /// <param name="cancellationToken">Gives the request up, as a time-out does.</param>
        public ValueTask CallAsync(Batch batch, bool check = true, CancellationToken cancellationToken = default) =>
            cancellationToken.IsCancellationRequested
                ? new ValueTask(Task.FromCanceled(cancellationToken))
                : Begin(batch).WaitAsync(check, cancellationToken);

        /// <summary>Completes once the daemon has answered an empty request.</summary>
        public Task PingAsync(CancellationToken cancellationToken = default) =>
            CallAsync(new Batch(), check: true, cancellationToken: cancellationToken).AsTask();

        /// <summary>
        /// Serves the scene under that name, in place of any world that had it, and gives its hash. The
        /// time-out is for each of its requests. Later requests on this connection wait for the build.
        /// </summary>
        public async Task<ulong> UploadAsync(string world, Scene scene, CancellationToken cancellationToken = default)
        {
            Client target = On(world ?? throw new ArgumentNullException(nameof(world)));
            Column<byte> bytes = Encode(scene);
            await Connection.Uploading.WaitAsync(cancellationToken).ConfigureAwait(false);
            try
            {
                ulong hash = 0;
                var batch = new Batch();
                for (int offset = 0; offset < bytes.Count; offset += SliceBytes)
                {
                    batch.Clear();
                    Pending<UploadResult> slice = AddSlice(batch, bytes, offset);
                    hash = (await target.AskAsync(slice, cancellationToken).ConfigureAwait(false)).Hash;
                }
                return hash;
            }
            finally
            {
                Connection.Uploading.Release();
            }
        }

        /// <summary>Stops serving the world. Its instances keep it until they end.</summary>
        public Task UnloadAsync(string world, CancellationToken cancellationToken = default) =>
            On(world ?? throw new ArgumentNullException(nameof(world)))
                .AskAsync(new Batch().Unload(), cancellationToken);

        /// <summary>Ends the connection, for every client that shares it. Pending batches fail.</summary>
        public void Dispose() => Connection.Dispose();

        internal static string CheckedName(string name, string parameter) =>
            name != "" ? name : throw new ArgumentException("a name cannot be empty", parameter);

        internal void NoteWorldHash(ulong hash)
        {
            if (hash != 0)
            {
                Interlocked.Exchange(ref _worldHash, unchecked((long)hash));
            }
        }

        private static Column<byte> Encode(Scene scene)
        {
            const int UpField = 2;
            var writer = new Writer();
            ((IMessage)scene).Write(writer);
            // An upload must have some bytes, and even an empty scene has an axis.
            if (writer.Bytes.Count == 0)
            {
                writer.Varint(UpField, (ulong)scene.Up);
            }
            return writer.Bytes;
        }

        private static Pending<UploadResult> AddSlice(Batch batch, Column<byte> bytes, int offset) => batch.Upload(
            (ulong)bytes.Count, (ulong)offset, bytes.Span.Slice(offset, Math.Min(SliceBytes, bytes.Count - offset)));

        private Exchange Begin(Batch batch) =>
            Connection.Send(this, batch ?? throw new ArgumentNullException(nameof(batch)));

        private async Task<T> AskAsync<T>(Pending<T> pending, CancellationToken cancellationToken) where T : Result
        {
            await CallAsync(pending.Batch, check: true, cancellationToken: cancellationToken).ConfigureAwait(false);
            return pending.Result;
        }
    }
}
