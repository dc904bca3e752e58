using System;
using System.Buffers.Binary;
using System.Runtime.InteropServices;
using System.Text;

namespace Sightline
{
    /// <summary>Decodes protobuf's fields. After each Next, read or skip the field once.</summary>
    internal sealed class Reader
    {
        private byte[] _bytes;
        private int _position;
        private int _end;
        private WireType _type;

        public int Number { get; private set; }

        public void Begin(ArraySegment<byte> message)
        {
            _bytes = message.Array;
            _position = message.Offset;
            _end = message.Offset + message.Count;
        }

        /// <summary>False at the end of the message.</summary>
        public bool Next()
        {
            if (_position == _end)
            {
                return false;
            }
            ulong tag = TakeVarint();
            _type = (WireType)(tag & 7);
            Number = (int)Math.Min(tag >> 3, int.MaxValue);
            return true;
        }

        /// <summary>Goes into a nested message, and gives what to pass to Leave.</summary>
        public int Enter()
        {
            int outerEnd = _end;
            int size = TakeLength();
            _end = _position + size;
            return outerEnd;
        }

        public void Leave(int outerEnd)
        {
            _position = _end;
            _end = outerEnd;
        }

        public void Skip()
        {
            switch (_type)
            {
                case WireType.Varint: Varint(); break;
                case WireType.Fixed32: Fixed32(); break;
                case WireType.Fixed64: Fixed64(); break;
                default: Take(TakeLength()); break;
            }
        }

        public ulong Varint()
        {
            Expect(WireType.Varint);
            return TakeVarint();
        }

        public bool Bool() => Varint() != 0;

        public int SInt32()
        {
            ulong value = Varint();
            return unchecked((int)(value >> 1) ^ -(int)(value & 1));
        }

        public uint Fixed32()
        {
            Expect(WireType.Fixed32);
            return BinaryPrimitives.ReadUInt32LittleEndian(Take(sizeof(uint)));
        }

        public ulong Fixed64()
        {
            Expect(WireType.Fixed64);
            return BinaryPrimitives.ReadUInt64LittleEndian(Take(sizeof(ulong)));
        }

        public int SFixed32() => unchecked((int)Fixed32());

        public float Float() => BitConverter.Int32BitsToSingle(SFixed32());

        public double Double() => BitConverter.Int64BitsToDouble(unchecked((long)Fixed64()));

        public string Text() => Encoding.UTF8.GetString(Take(TakeLength()));

        /// <summary>It copies, since some processors cannot read numbers at any offset.</summary>
        public void Column<T>(Column<T> column) where T : struct
        {
            ReadOnlySpan<byte> bytes = Take(TakeLength());
            int count = MemoryMarshal.Cast<byte, T>(bytes).Length;
            int start = column.Extend(count);
            if (!bytes.TryCopyTo(MemoryMarshal.AsBytes(new Span<T>(column.Items, start, count))))
            {
                throw new ProtocolException($"a reply's field {Number} ends within a number");
            }
        }

        public T Message<T>(T result) where T : Result
        {
            int outerEnd = Enter();
            while (Next())
            {
                result.ReadField(this);
            }
            Leave(outerEnd);
            return result;
        }

        public SightlineException Error()
        {
            ulong code = 0;
            string message = "";
            int outerEnd = Enter();
            while (Next())
            {
                switch (Number)
                {
                    case 1: code = Varint(); break;
                    case 2: message = Text(); break;
                    default: Skip(); break;
                }
            }
            Leave(outerEnd);
            return SightlineException.FromWire((ErrorCode)Math.Min(code, byte.MaxValue), message);
        }

        private void Expect(WireType type)
        {
            if (_type != type)
            {
                throw new ProtocolException($"a reply's field {Number} has the wrong wire type");
            }
        }

        private int Checked(ulong size) =>
            size <= (ulong)(_end - _position)
                ? (int)size
                : throw new ProtocolException("a reply ends in the middle of a field");

        private int TakeLength()
        {
            Expect(WireType.Delimited);
            return Checked(TakeVarint());
        }

        private ReadOnlySpan<byte> Take(int size)
        {
            _position += Checked((ulong)size);
            return new ReadOnlySpan<byte>(_bytes, _position - size, size);
        }

        private ulong TakeVarint()
        {
            ulong value = 0;
            for (int shift = 0; shift < 64 && _position < _end; shift += 7)
            {
                byte next = _bytes[_position++];
                value |= (next & 127UL) << shift;
                if (next < 128)
                {
                    return value;
                }
            }
            throw new ProtocolException("a reply has a number that does not end");
        }
    }
}
