"""A game server's loop: move the players, and tell each one only about those whom they may see.

Three players stand in the sample's house, and a fourth runs round it. Each tick is one request.
"""

import numpy as np

import sightline

TICK_SECONDS = 1 / 64
BODY = (-0.3, -0.3, 0, 0.3, 0.3, 1.8)
EYE = (0, 0, 1.625)

ids = np.array([1, 2, 3, 4])
feet = np.array([(-0.4, 2, 0.3), (-4, 2, 0.3), (4, 0, 3.3), (10, 0, 0)], np.float32)
velocities = np.zeros_like(feet)

with sightline.Client("sample", instance="example") as match:
    match.create_instance()  # It ends with this connection.
    match.set_movers("add", ids, boxes=BODY)

    for tick in range(640):
        # Your players' input goes here. The runner circles the house, and falls where it can.
        velocities[3] = -feet[3, 1] / 2, feet[3, 0] / 2, -2

        batch = sightline.Batch()
        batch.set_movers("move", ids, feet, velocities=velocities)
        seen = batch.interest(
            ids, feet + EYE, velocities=velocities, margin=0.2, lookahead=0.1, hold=8
        )
        moved = batch.move(feet, velocities * TICK_SECONDS, radius=0.3, height=1.8, step=0.4)
        match.send(batch)
        feet = moved.result.feet

        # A real server starts and stops sending those players' state here.
        for player, entered, left in zip(ids, seen.result.entered, seen.result.left):
            for other in entered[entered != player]:
                print(f"tick {tick}: tell {player} about {other}")
            for other in left:
                print(f"tick {tick}: stop telling {player} about {other}")
