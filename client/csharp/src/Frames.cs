using System;

namespace Sightline
{
    /// <summary>A Request, with its operations already encoded.</summary>
    internal struct Request
    {
        public string World;
        public string Instance;
        public string Token;
        public ArraySegment<byte> Operations;
        public bool OnlyReads;
        public bool HasViewers;
        public bool WholeSets;

        public void WriteFrame(Writer writer, ulong id, ulong clientId, long connectionNumber)
        {
            int start = writer.OpenFrame();
            writer.Varint(1, id);
            WriteText(writer, 2, World);
            WriteText(writer, 3, Instance);
            WriteText(writer, 5, Token);
            if (HasViewers)
            {
                writer.Bool(6, WholeSets);
                writer.Fixed64(7, clientId);
                writer.Varint(8, (ulong)connectionNumber);
            }
            writer.Bytes.Append(Operations);
            writer.Close(start);
        }

        private static void WriteText(Writer writer, int number, string text)
        {
            if (text != null)
            {
                writer.Text(number, text);
            }
        }
    }

    /// <summary>A Reply, but for its results.</summary>
    internal struct ReplyHead
    {
        public ulong Id;
        public ulong WorldHash;
        public int ResultCount;
        public SightlineException Error;
        public bool Closing;
        public ulong InstanceId;

        public static ReplyHead Read(Reader reader)
        {
            var head = default(ReplyHead);
            while (reader.Next())
            {
                switch (reader.Number)
                {
                    case 1: head.Id = reader.Varint(); break;
                    case 2: head.WorldHash = reader.Fixed64(); break;
                    case 3: head.ResultCount++; reader.Skip(); break;
                    case 4: head.Error = reader.Error(); break;
                    case 5: head.Closing = reader.Bool(); break;
                    case 6: head.InstanceId = reader.Fixed64(); break;
                    default: reader.Skip(); break;
                }
            }
            return head;
        }
    }
}
