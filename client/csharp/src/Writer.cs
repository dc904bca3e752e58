using System;
using System.Buffers.Binary;
using System.Runtime.InteropServices;
using System.Text;

namespace Sightline
{
    internal enum WireType
    {
        Varint = 0,
        Fixed64 = 1,
        Delimited = 2,
        Fixed32 = 5,
    }

    internal interface IMessage
    {
        void Write(Writer writer);
    }

    /// <summary>Encodes protobuf's fields. Each method takes the field's number first.</summary>
    internal sealed class Writer
    {
        /// <summary>The most that the varint of a length takes.</summary>
        public const int LengthBytes = 5;

        private const int MostBytes = 1 << 30;

        public Column<byte> Bytes { get; } = new Column<byte>();

        public void Varint(int number, ulong value)
        {
            Tag(number, WireType.Varint);
            Varint(value);
        }

        public void Bool(int number, bool value) => Varint(number, value ? 1UL : 0UL);

        public void SInt32(int number, int value) => Varint(number, ZigZag(value));

        public void Fixed32(int number, uint value)
        {
            Tag(number, WireType.Fixed32);
            BinaryPrimitives.WriteUInt32LittleEndian(Claim(sizeof(uint)), value);
        }

        public void Fixed64(int number, ulong value)
        {
            Tag(number, WireType.Fixed64);
            BinaryPrimitives.WriteUInt64LittleEndian(Claim(sizeof(ulong)), value);
        }

        public void SFixed32(int number, int value) => Fixed32(number, unchecked((uint)value));

        public void Float(int number, float value) =>
            SFixed32(number, BitConverter.SingleToInt32Bits(value));

        public void Double(int number, double value) =>
            Fixed64(number, unchecked((ulong)BitConverter.DoubleToInt64Bits(value)));

        public void Text(int number, string value)
        {
            int size = Encoding.UTF8.GetByteCount(value);
            Tag(number, WireType.Delimited);
            Varint((ulong)size);
            Claim(size);
            Encoding.UTF8.GetBytes(value, 0, value.Length, Bytes.Items, Bytes.Count - size);
        }

        public void Texts(int number, ReadOnlySpan<string> values)
        {
            foreach (string value in values)
            {
                Text(number, value ?? "");
            }
        }

        public void Column<T>(int number, ReadOnlySpan<T> values) where T : struct
        {
            ReadOnlySpan<byte> bytes = MemoryMarshal.AsBytes(values);
            Tag(number, WireType.Delimited);
            Varint((ulong)bytes.Length);
            bytes.CopyTo(Claim(bytes.Length));
        }

        public void VarintColumn(int number, ReadOnlySpan<uint> values)
        {
            int start = Open(number);
            foreach (uint value in values)
            {
                Varint(value);
            }
            Close(start);
        }

        public void SInt32Column(int number, ReadOnlySpan<int> values)
        {
            int start = Open(number);
            foreach (int value in values)
            {
                Varint(ZigZag(value));
            }
            Close(start);
        }

        public void Message<T>(int number, T value) where T : struct, IMessage
        {
            int start = Open(number);
            value.Write(this);
            Close(start);
        }

        public void Messages<T>(int number, ReadOnlySpan<T> values) where T : struct, IMessage
        {
            foreach (T value in values)
            {
                Message(number, value);
            }
        }

        /// <summary>Begins a field whose length is not yet known.</summary>
        public int Open(int number)
        {
            Tag(number, WireType.Delimited);
            return OpenFrame();
        }

        public int OpenFrame()
        {
            Bytes.Extend(LengthBytes);
            return Bytes.Count;
        }

        /// <summary>The length is padded, so that the contents need not move.</summary>
        public void Close(int start)
        {
            int size = Bytes.Count - start;
            for (int i = 0; i < LengthBytes; i++, size >>= 7)
            {
                int more = i < LengthBytes - 1 ? 128 : 0;
                Bytes.Items[start - LengthBytes + i] = (byte)((size & 127) | more);
            }
        }

        private static uint ZigZag(int value) => unchecked((uint)((value << 1) ^ (value >> 31)));

        private Span<byte> Claim(int size)
        {
            if (size > MostBytes - Bytes.Count)
            {
                throw new LimitException($"a batch or scene passes the limit of {MostBytes} bytes");
            }
            int start = Bytes.Extend(size);
            return new Span<byte>(Bytes.Items, start, size);
        }

        private void Tag(int number, WireType type) => Varint((uint)((number << 3) | (int)type));

        private void Varint(ulong value)
        {
            for (; value >= 128; value >>= 7)
            {
                Bytes.Add((byte)((value & 127) | 128));
            }
            Bytes.Add((byte)value);
        }
    }
}
