"""Client of Sightline, a daemon that answers spatial queries about game worlds.

with sightline.Client("sample") as world:
    world.can_see((0, -12, 1.7), (0, 2, 1.7))
"""

from .async_client import AsyncClient
from .batch import Batch, Pending
from .cameras import AllRoundCamera, Camera, MatrixCamera
from .client import Client
from .columns import AUTOMATIC, MOVER, NONE, OUTDOORS, Runs
from .errors import (
    DeniedError,
    DisconnectedError,
    Error,
    InvalidError,
    LimitError,
    NoMemoryError,
    NotFoundError,
    ProtocolError,
    TimedOutError,
    UnsupportedError,
)
from .flags import ClusterFlag, ObjectFlag, PortalFlag
from .operations.billboards import (
    BillboardMembers,
    Billboards,
    BillboardSet,
    BillboardStatus,
    SortedBillboards,
)
from .operations.description import (
    Axis,
    BillboardSets,
    Clusters,
    Description,
    Mesh,
    Objects,
    Portals,
    Shapes,
    Systems,
    TfragBlocks,
)
from .operations.ff7 import Ff7Kind, Ff7Options
from .operations.ground import Ground, GroundStatus
from .operations.play import Doors, Movers, UpdateStatus
from .operations.served import Instances, Worlds
from .operations.sight import AllPairs, Sight, SightStatus
from .operations.tfrags import Clip, ClipViews, DrawMode, Tfrags
from .operations.visibility import (
    Explanation,
    LocateStatus,
    Locations,
    ObjectLists,
    Trace,
    Verdict,
    Views,
    ViewStatus,
    Visible,
    Watch,
)
from .operations.walking import Snap, Walk, WalkStatus
from .scene import Scene

__all__ = [
    "AUTOMATIC",
    "MOVER",
    "NONE",
    "OUTDOORS",
    "AllPairs",
    "AllRoundCamera",
    "AsyncClient",
    "Axis",
    "Batch",
    "BillboardMembers",
    "BillboardSet",
    "BillboardSets",
    "BillboardStatus",
    "Billboards",
    "Camera",
    "Client",
    "Clip",
    "ClipViews",
    "ClusterFlag",
    "Clusters",
    "DeniedError",
    "Description",
    "DisconnectedError",
    "Doors",
    "DrawMode",
    "Error",
    "Explanation",
    "Ff7Kind",
    "Ff7Options",
    "Ground",
    "GroundStatus",
    "Instances",
    "InvalidError",
    "LimitError",
    "LocateStatus",
    "Locations",
    "MatrixCamera",
    "Mesh",
    "Movers",
    "NoMemoryError",
    "NotFoundError",
    "ObjectFlag",
    "ObjectLists",
    "Objects",
    "Pending",
    "PortalFlag",
    "Portals",
    "ProtocolError",
    "Runs",
    "Scene",
    "Shapes",
    "Sight",
    "SightStatus",
    "Snap",
    "SortedBillboards",
    "Systems",
    "TfragBlocks",
    "Tfrags",
    "TimedOutError",
    "Trace",
    "UnsupportedError",
    "UpdateStatus",
    "Verdict",
    "ViewStatus",
    "Views",
    "Visible",
    "Walk",
    "WalkStatus",
    "Watch",
    "Worlds",
]
