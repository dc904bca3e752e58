namespace Sightline
{
    /// <summary>
    /// The base of the operations' results. One that comes from a batch belongs to the batch, and is
    /// valid until that is cleared or sent again.
    /// </summary>
    public abstract class Result
    {
        internal abstract void Reset();

        internal abstract void ReadField(Reader reader);

        // The last two are for the results that report changes to viewers' sets.

        internal virtual bool IsValid(int item) => true;

        /// <summary>Passes each pair of lists, entered and left, to the query's ReadList.</summary>
        internal virtual void ReadSets(SetQuery query) { }
    }
}
