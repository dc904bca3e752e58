"""Usage: python_rival.py ADDRESS FILE

For each byte on standard input, asks about the lines in the file and prints how many are clear.
"""

import sys

import numpy as np

import sightline

origins, targets = np.fromfile(sys.argv[2], np.float32).reshape(2, -1, 3)
client = sightline.Client(address=sys.argv[1])
while sys.stdin.buffer.read(1):
    print(np.count_nonzero(client.sight(origins, targets).clear), flush=True)
