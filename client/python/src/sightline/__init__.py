"""Client of Sightline, a daemon that answers spatial queries about game worlds.

with sightline.Client("sample") as world:
    world.can_see((0, -12, 1.7), (0, 2, 1.7))
"""

import inspect as _inspect
import typing as _typing

# "X as X" marks a name as public for type checkers.
from ._generated import *  # noqa: F403
from .async_client import AsyncClient as AsyncClient
from .axis import Axis as Axis
from .batch import Batch as Batch
from .batch import Pending as Pending
from .cameras import AllRoundCamera as AllRoundCamera
from .cameras import Camera as Camera
from .cameras import MatrixCamera as MatrixCamera
from .client import Client as Client
from .columns import AUTOMATIC as AUTOMATIC
from .columns import MOVER as MOVER
from .columns import NONE as NONE
from .columns import OUTDOORS as OUTDOORS
from .columns import SPHERE as SPHERE
from .columns import Runs as Runs
from .errors import DeniedError as DeniedError
from .errors import DisconnectedError as DisconnectedError
from .errors import Error as Error
from .errors import InvalidError as InvalidError
from .errors import LimitError as LimitError
from .errors import NoMemoryError as NoMemoryError
from .errors import NotFoundError as NotFoundError
from .errors import ProtocolError as ProtocolError
from .errors import TimedOutError as TimedOutError
from .errors import UnsupportedError as UnsupportedError
from .flags import ClusterFlag as ClusterFlag
from .flags import ObjectFlag as ObjectFlag
from .flags import PortalFlag as PortalFlag
from .operations.billboards import Billboards as Billboards
from .operations.description import Description as Description
from .operations.sight import AllPairs as AllPairs
from .scene import Scene as Scene

if not _typing.TYPE_CHECKING:
    __all__ = [
        name for name, value in list(vars().items())
        if not name.startswith("_") and not _inspect.ismodule(value)
    ]
