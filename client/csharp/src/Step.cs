namespace Sightline
{
    /// <summary>An operation's place in a batch, with the memory for its result.</summary>
    internal sealed class Step
    {
        private const int ErrorField = 1;

        private readonly Result _result;

        public Step(Operation operation, Result result)
        {
            Operation = operation;
            Sets = operation.KeepsSets ? new SetQuery() : null;
            _result = result;
        }

        public Operation Operation { get; }

        /// <summary>Null unless the operation keeps sets.</summary>
        public SetQuery Sets { get; }

        public SightlineException Error { get; private set; }

        /// <summary>Reads one entry of Reply.results.</summary>
        public void Read(Reader reader)
        {
            bool isAnswered = false;
            Error = null;
            _result.Reset();
            int outerEnd = reader.Enter();
            while (reader.Next())
            {
                if (reader.Number == Operation.Number)
                {
                    reader.Message(_result);
                    isAnswered = true;
                }
                else if (reader.Number == ErrorField)
                {
                    Error = reader.Error();
                }
                else
                {
                    reader.Skip();
                }
            }
            reader.Leave(outerEnd);
            if (!isAnswered && Error == null)
            {
                Error = new ProtocolException(
                    $"the daemon answered {Operation.Name} with another kind of result");
            }
        }

        /// <summary>The viewers' sets change only when the user takes the result.</summary>
        public Result TakeResult()
        {
            if (Error != null)
            {
                throw Error;
            }
            Sets?.ReadOnce(_result);
            return _result;
        }
    }
}
