using System.Collections.Generic;

namespace Sightline
{
    /// <summary>
    /// Each viewer's set as the user last read it, so that a lost result loses nothing. The rules are
    /// under "Lost results" in docs/protocol.md. The sets outlast a connection's sockets.
    /// </summary>
    internal sealed class ViewerSets
    {
        // Instances can end without this client's knowledge, so the least recently used one goes.
        private const int MostInstances = 4096;

        private readonly Dictionary<string, KnownInstance> _instances =
            new Dictionary<string, KnownInstance>();
        private readonly LinkedList<string> _namesByUse = new LinkedList<string>();

        /// <summary>It guards the instances, and every viewer that they have had.</summary>
        public object Gate { get; } = new object();

        /// <summary>Call it for each operation, in the order of sending.</summary>
        public void Send(string instance, Step step)
        {
            if (step.Sets != null)
            {
                step.Sets.Send(this, Find(instance), step.Operation);
            }
            else if (step.Operation == Operations.ResetInstance)
            {
                Find(instance).Reset();
            }
            else if (step.Operation == Operations.DropInstance)
            {
                Remove(instance);
            }
        }

        private KnownInstance Find(string name)
        {
            if (_instances.TryGetValue(name, out KnownInstance found))
            {
                _namesByUse.Remove(found.Node);
            }
            else
            {
                if (_instances.Count == MostInstances)
                {
                    Remove(_namesByUse.First.Value);
                }
                _instances[name] = found = new KnownInstance(name);
            }
            _namesByUse.AddLast(found.Node);
            return found;
        }

        private void Remove(string name)
        {
            if (_instances.Remove(name, out KnownInstance removed))
            {
                _namesByUse.Remove(removed.Node);
            }
        }
    }

    internal sealed class KnownInstance
    {
        private readonly Dictionary<(int, ulong), KnownViewer> _viewers =
            new Dictionary<(int, ulong), KnownViewer>();
        private bool _hasForgotten; // So the daemon may have a set for a viewer that is new here.

        public KnownInstance(string name)
        {
            Node = new LinkedListNode<string>(name);
        }

        public LinkedListNode<string> Node { get; }

        public KnownViewer Find(Operation operation, ulong id)
        {
            if (!_viewers.TryGetValue((operation.Number, id), out KnownViewer viewer))
            {
                viewer = new KnownViewer { LastSent = _hasForgotten ? 1 : 0 };
                _viewers[(operation.Number, id)] = viewer;
            }
            return viewer;
        }

        public void Forget(Operation operation, ulong id)
        {
            _viewers.Remove((operation.Number, id));
            _hasForgotten = true;
        }

        public void Reset()
        {
            _viewers.Clear();
            _hasForgotten = true;
        }
    }

    internal sealed class KnownViewer
    {
        /// <summary>Operations that name it are numbered from 1.</summary>
        public long LastSent { get; set; }

        /// <summary>When it equals LastSent, the daemon's set is the user's.</summary>
        public long LastRead { get; set; }

        public ulong InstanceId { get; set; }

        /// <summary>One for each of the result's lists, in ascending order.</summary>
        public List<Column> Sets { get; } = new List<Column>();
    }
}
