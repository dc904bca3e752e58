// A game server's loop: move the players, and tell each one only about those whom they may see.
// Three players stand in the sample's house, and a fourth runs round it. Each tick is one request.
//
// With the daemon serving the sample, run these here:
//     dotnet pack ../../build/packages/csharp --output bin
//     dotnet restore --source bin
//     dotnet run
using System;
using System.Linq;
using Sightline;

internal static class Server
{
    private const float TickSeconds = 1f / 64;
    private const float EyeHeight = 1.625f;

    private static void Main()
    {
        using (var match = Client.Connect(new ClientOptions { World = "sample", Instance = "example" }))
        {
            Play(match);
        }
    }

    private static void Play(Client match)
    {
        ulong[] ids = { 1, 2, 3, 4 };
        float[] body = { -0.3f, -0.3f, 0, 0.3f, 0.3f, 1.8f };
        float[] feet = { -0.4f, 2, 0.3f, -4, 2, 0.3f, 4, 0, 3.3f, 10, 0, 0 };
        float[] velocities = new float[feet.Length];
        float[] displacements = new float[feet.Length];
        float[] eyes = new float[feet.Length];

        var batch = new Batch();
        batch.CreateInstance(); // It ends with this connection.
        batch.SetMovers(UpdateAction.Add, ids, boxes: ids.SelectMany(id => body).ToArray());
        match.Call(batch);

        for (int tick = 0; tick < 640; tick++)
        {
            // Your players' input goes here. The runner circles the house, and falls where it can.
            velocities[9] = -feet[10] / 2;
            velocities[10] = feet[9] / 2;
            velocities[11] = -2;
            for (int i = 0; i < feet.Length; i++)
            {
                eyes[i] = i % 3 == 2 ? feet[i] + EyeHeight : feet[i];
                displacements[i] = velocities[i] * TickSeconds;
            }

            batch.Clear();
            batch.SetMovers(UpdateAction.Move, ids, positions: feet, velocities: velocities);
            var seen = batch.Interest(ids, eyes, velocities, margin: 0.2f, lookahead: 0.1f, hold: 8);
            var moved = batch.Move(feet, displacements, radius: 0.3f, height: 1.8f, step: 0.4f);
            match.Call(batch);
            moved.Result.Feet.CopyTo(feet);

            // A real server starts and stops sending those players' state here.
            for (int i = 0; i < ids.Length; i++)
            {
                foreach (ulong other in seen.Result.Entered[i])
                {
                    if (other != ids[i])
                    {
                        Console.WriteLine($"tick {tick}: tell {ids[i]} about {other}");
                    }
                }
                foreach (ulong other in seen.Result.Left[i])
                {
                    Console.WriteLine($"tick {tick}: stop telling {ids[i]} about {other}");
                }
            }
        }
    }
}
