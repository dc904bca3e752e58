using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Members = System.Collections.Generic.Dictionary<string, object>;

namespace Sightline.Tests
{
    /// <summary>The C# client, driven as drivers.py describes. Batches are reused, as in a game.</summary>
    internal sealed class Driver
    {
        private readonly Slot[] _slots = Enumerable.Range(0, 16).Select(_ => new Slot()).ToArray();
        private Client _client;
        private Members _command;

        public static void Run()
        {
            var driver = new Driver();
            for (string line; (line = Console.ReadLine()) != null;)
            {
                var answer = new Members();
                try
                {
                    driver.Obey(Json.Parse(line), answer).GetAwaiter().GetResult();
                }
                catch (SightlineException error)
                {
                    answer["error"] = error.GetType().Name.Replace("Exception", "", StringComparison.Ordinal);
                    answer["message"] = error.Message;
                }
                Console.WriteLine(Json.Print(answer));
            }
        }

        private string Text(string name) => (string)_command.GetValueOrDefault(name);

        private int? Number(string name) => int.TryParse(Text(name), out int number) ? number : (int?)null;

        private async Task Obey(Members command, Members answer)
        {
            _command = command;
            Slot slot = _slots[Number("batch") ?? 0];
            switch (Text("do"))
            {
                case "connect":
                    Connect();
                    break;
                case "send":
                    Send(slot);
                    break;
                case "wait":
                    await slot.Outcome;
                    answer["hash"] = slot.Batch.WorldHash;
                    break;
                case "read":
                    answer["result"] = Reflection.ToJson(Reflection.Get(slot.Pending[Number("index").Value], "Result"));
                    break;
                case "upload":
                    answer["hash"] = await _client.UploadAsync(Text("world"), Reflection.Make<Scene>(command["scene"]));
                    break;
                case "unload":
                    await _client.UnloadAsync(Text("world"));
                    break;
            }
        }

        private void Connect()
        {
            _client?.Dispose();
            var options = new ClientOptions { Address = Text("address"), Token = Text("token") };
            options.MaxReplyBytes = Number("reply_bytes") ?? options.MaxReplyBytes;
            options.ReconnectTime = TimeSpan.FromMilliseconds(Number("reconnect_ms") ?? 5000);
            _client = Client.Connect(options);
        }

        private void Send(Slot slot)
        {
            slot.Batch.Clear();
            slot.Pending = ((List<object>)_command["operations"]).Cast<Members>()
                .Select(each => Reflection.Add(slot.Batch, (string)each["kind"], (Members)each["query"])).ToArray();
            Client target = _client.On(Text("world"), Text("instance"))
                .WithTimeout(TimeSpan.FromMilliseconds(Number("timeout_ms").Value));
            slot.Outcome = target.CallAsync(slot.Batch, check: false).AsTask();
        }

        private sealed class Slot
        {
            public readonly Batch Batch = new Batch();
            public object[] Pending;
            public Task Outcome;
        }
    }
}
