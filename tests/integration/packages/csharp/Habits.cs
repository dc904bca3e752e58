using System;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;

namespace Sightline.Tests
{
    /// <summary>What is particular to the C# library, and so not in the conformance suite.</summary>
    internal static class Habits
    {
        private static readonly float[] Upstairs = { 0, 0, 5 };

        public static async Task RunAsync()
        {
            using (Client client = await Client.ConnectAsync())
            {
                await SingleCallsShareTheConnectionFromAnyThread(client);
                await CheckThrowsTheFirstError(client);
                await MisuseIsRefused(client);
                await AContinuationMayBlock(client);
            }
            await ADaemonThatStopsReading();
            await Throws<InvalidException>(() => Client.ConnectAsync(new ClientOptions { Address = "nowhere" }));
            Console.WriteLine("passed");
        }

        private static void Require(bool condition)
        {
            if (!condition)
            {
                throw new InvalidOperationException("a check failed");
            }
        }

        private static async Task Throws<T>(Func<Task> action) where T : Exception
        {
            try
            {
                await action();
            }
            catch (T)
            {
                return;
            }
            throw new InvalidOperationException($"there was no {typeof(T).Name}");
        }

        private static Task ThrowsAtOnce<T>(Action action) where T : Exception => Throws<T>(() => Task.Run(action));

        private static async Task SingleCallsShareTheConnectionFromAnyThread(Client client)
        {
            GroundResult[] results = await Task.WhenAll(Enumerable.Range(0, 200).Select(
                count => Task.Run(() => client.GroundAsync(new float[3 * count]))));
            Require(results.Select(each => each.Heights.Length).SequenceEqual(Enumerable.Range(0, 200)));
            WorldsResult worlds = await client.On("nowhere").WorldsAsync();
            Require(client.ConnectionCount == 1 && client.WorldHash == worlds.Hashes[0]);
        }

        private static async Task CheckThrowsTheFirstError(Client client)
        {
            var batch = new Batch();
            Pending<GroundResult> good = batch.Ground(Upstairs);
            Pending<DoorsResult> bad = batch.Doors(new Doors { Names = new[] { "none" } });
            await Throws<NotFoundException>(() => client.CallAsync(batch).AsTask());
            await ThrowsAtOnce<NotFoundException>(() => client.Call(batch));
            Require(good.Error == null && good.Result.Heights[0] == 3.3f && bad.Error is NotFoundException);
        }

        private static async Task MisuseIsRefused(Client client)
        {
            var batch = new Batch();
            var both = new Camera { Perspective = default(PerspectiveCamera), AllRound = default(AllRoundCamera) };
            await ThrowsAtOnce<InvalidException>(() => batch.Visible(both));
            Pending<GroundResult> ground = batch.Ground(Upstairs);
            await ThrowsAtOnce<InvalidOperationException>(() => GC.KeepAlive(ground.Result));
            client.Call(batch);
            Require(batch.Count == 1 && ground.Result.Heights[0] == 3.3f);
            batch.Clear();
            batch.Ground(Upstairs);
            client.Call(batch);
            await ThrowsAtOnce<InvalidOperationException>(() => GC.KeepAlive(ground.Result));
        }

        private static async Task AContinuationMayBlock(Client client)
        {
            var batch = new Batch();
            for (int i = 0; i < 20; i++)
            {
                await client.CallAsync(batch);
                client.Call(batch);
            }
        }

        private static async Task ADaemonThatStopsReading()
        {
            var listener = new TcpListener(IPAddress.Loopback, 0);
            listener.Start();
            Task<Client> connecting = Client.ConnectAsync(new ClientOptions { Address = $"{listener.LocalEndpoint}" });
            using (Socket peer = listener.AcceptSocket())
            {
                peer.Receive(new byte[64]);
                peer.Send(new byte[] { 2, 8, 1 }); // An empty reply to request 1.
                Client client = await connecting;

                var change = new Batch();
                change.SetMovers(ids: new ulong[1 << 20]);
                int keptCount = 0;
                await ThrowsAtOnce<LimitException>(() =>
                {
                    for (; keptCount < 20; keptCount++)
                    {
                        try
                        {
                            client.WithTimeout(TimeSpan.FromMilliseconds(5)).Call(change);
                        }
                        catch (TimedOutException) { }
                    }
                });
                Require(keptCount >= 4);

                var read = new Batch();
                using (var source = new CancellationTokenSource(5))
                {
                    await Throws<OperationCanceledException>(() => client.CallAsync(read, true, source.Token).AsTask());
                }
                client.Send(read);
                Require(read.IsPending);
                await ThrowsAtOnce<InvalidOperationException>(read.Clear);
                await ThrowsAtOnce<InvalidOperationException>(() => client.Send(read));
                client.Dispose();
                await ThrowsAtOnce<DisconnectedException>(() => read.Wait());
                await Throws<DisconnectedException>(() => client.PingAsync());
            }
            listener.Stop();
        }
    }
}
