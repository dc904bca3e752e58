using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Sightline.Tests
{
    /// <summary>The benchmark's rows `csharp` and `mono`. tests/bench/clients.c describes them.</summary>
    internal static class Lines
    {
        public static void Run(string address, string path)
        {
            ReadOnlySpan<float> ends = MemoryMarshal.Cast<byte, float>(new ReadOnlySpan<byte>(File.ReadAllBytes(path)));
            var batch = new Batch();
            using (var client = Client.Connect(new ClientOptions { Address = address }))
            {
                for (Stream turns = Console.OpenStandardInput(); turns.ReadByte() >= 0;)
                {
                    batch.Clear();
                    var sight = batch.Sight(ends.Slice(0, ends.Length / 2), ends.Slice(ends.Length / 2));
                    client.Call(batch);
                    int clear = 0;
                    foreach (SightStatus status in sight.Result.Statuses)
                    {
                        clear += status == SightStatus.Clear ? 1 : 0;
                    }
                    Console.WriteLine(clear);
                }
            }
        }
    }
}
