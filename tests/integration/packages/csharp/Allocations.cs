using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Sightline.Tests
{
    /// <summary>Prints the bytes that all threads allocate in a steady tick, for each way of sending.</summary>
    internal sealed class Allocations
    {
        private const int Players = 8;
        private const int Lap = 32; // Ticks. The sets have had their largest size after the first.
        private const int Ticks = 1500;

        private readonly Client _match = Client.Connect(new ClientOptions { Instance = "allocations" });
        private readonly Batch[] _batches = { new Batch(), new Batch() };
        private readonly ulong[] _ids = Enumerable.Range(1, Players).Select(id => (ulong)id).ToArray();
        private readonly float[] _eyes = new float[3 * Players];
        private readonly float[] _targets = new float[3 * Players];
        private readonly string[] _door = { "front" };
        private long _changeCount;

        public static void Run()
        {
            var game = new Allocations();
            game._batches[0].CreateInstance();
            game._match.Call(game._batches[0]);
            game.Measure("call", game.Call);
            game.Measure("pipelined", game.Pipelined);
            game.Measure("await", count => game.AwaitAsync(count).Wait());
            // It shows that the measure finds even the smallest object in each tick.
            game.Measure("control", count =>
            {
                for (int tick = 0; tick < count; tick++)
                {
                    GC.KeepAlive(new object());
                }
                game.Call(count);
            });
        }

#if NETCOREAPP
        private static long AllocatedBytes() => GC.GetTotalAllocatedBytes(precise: true);
#else
        // Mono counts only for one thread, so the test gives it a tiny nursery, and collections are counted.
        private static long AllocatedBytes() => GC.CollectionCount(0) * 16384L;
#endif

        private void Measure(string name, Action<int> play)
        {
            play(8 * Lap);
            // The runtime allocates now and then for itself, as when its pool gains a thread.
            long bytes = long.MaxValue;
            for (int round = 0; round < 3 && bytes >= Ticks; round++)
            {
                GC.Collect();
                _changeCount = 0;
                long before = AllocatedBytes();
                play(Ticks);
                bytes = Math.Min(bytes, AllocatedBytes() - before);
            }
            Console.WriteLine($"{name} {bytes / Ticks} {_changeCount}");
        }

        private void Call(int count)
        {
            for (int tick = 0; tick < count; tick++)
            {
                Asked asked = Fill(_batches[0], tick);
                _match.Call(_batches[0]);
                Read(asked);
            }
        }

        private void Pipelined(int count)
        {
            Asked last = default;
            for (int tick = 0; tick <= count; tick++)
            {
                Asked asked = Fill(_batches[tick % 2], tick);
                _match.Send(_batches[tick % 2]);
                _batches[Math.Max(tick - 1, 0) % 2].Wait();
                Read(tick > 0 ? last : asked);
                last = asked;
            }
            _batches[count % 2].Wait();
        }

        private async Task AwaitAsync(int count)
        {
            using (var source = new CancellationTokenSource())
            {
                for (int tick = 0; tick < count; tick++)
                {
                    Asked asked = Fill(_batches[0], tick);
                    await _match.CallAsync(_batches[0], cancellationToken: source.Token);
                    Read(asked);
                }
            }
        }

        private Asked Fill(Batch batch, int tick)
        {
            for (int i = 0; i < Players; i++)
            {
                double angle = 2 * Math.PI * (tick % Lap * (i + 1)) / Lap;
                _eyes[3 * i] = (float)((2 + i) * Math.Cos(angle));
                _eyes[3 * i + 1] = (float)((2 + i) * Math.Sin(angle));
                _eyes[3 * i + 2] = _targets[3 * i + 2] = 1.5f;
            }
            var door = new Doors { Names = _door };
            var cameras = new Cameras { Shared = new Camera { AllRound = default(AllRoundCamera) }, Eyes = _eyes };
            batch.Clear();
            batch.SetDoors(open: door, shut: tick % 4 == 0 ? door : (Doors?)null);
            batch.SetMovers(UpdateAction.Add, _ids, positions: _eyes);
            batch.Ground(_eyes, normals: true);
            batch.Walk(_eyes, _targets, step: 0.4f, height: 1.8f, paths: true);
            batch.Move(_eyes, _targets, radius: 0.3f, height: 1.8f);
            return new Asked
            {
                Sight = batch.Sight(_eyes, _targets, hits: true, atOrigins: new Selection { Movers = _ids }),
                Interest = batch.Interest(_ids, _eyes, range: 10),
                Watch = batch.Watch(_ids, new ViewsQuery { Cameras = cameras }),
            };
        }

        private void Read(Asked asked)
        {
            for (int i = 0; i < asked.Sight.Result.Statuses.Length; i++)
            {
                foreach (ulong id in asked.Interest.Result.Entered[i])
                {
                    _changeCount++;
                }
                _changeCount += asked.Watch.Result.Left.Objects[i].Count;
            }
        }

        private struct Asked
        {
            public Pending<SightResult> Sight;
            public Pending<InterestResult> Interest;
            public Pending<WatchResult> Watch;
        }
    }
}
