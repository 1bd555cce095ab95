"""Taking assemblies apart: a breadth-first search over the positions of a part's pieces, up to translation.

Moves can be undone, and fewer pieces are never harder to part. So the first separation that is met is as
good as any, and each of the two parts is then searched on its own.

To learn *whether* a part separates it is enough to slide sinks, a step at a time: a closed set can make its
step component by component. For the *fewest moves*, every closed set slides every distance.
"""

from dlx.native.jit import kernel, raw, step
from dlx.native.words import lowest, shift_right, without_lowest
from puzzles.disassembly import arrays
from puzzles.disassembly.arrays import AHEAD, MEETS, MOVING, PART, Assemblies, Shapes, SlideScene, States
from puzzles.disassembly.contacts import copy_set, has, mixed, next_sink, reach, relation_at, update_graphs

_NOWHERE = 1 << 62  # a shift that no piece makes


@step
def _load(shapes: Shapes, scene: SlideScene, assemblies: Assemblies) -> None:
    """Make the next assembly one part. What it shares with the last is kept, unless that was parted."""
    meter, pieces = scene.meter, 0
    for column in range(assemblies.width):
        option = assemblies.rows[meter.row * assemblies.width + column]
        if 0 <= option < shapes.options:
            kept = meter.parts == 1 and pieces < meter.pieces and scene.shape[pieces] == shapes.shape[option]
            scene.shift[pieces] = (
                shapes.position[option] - scene.position[pieces] if kept else _NOWHERE + pieces
            )
            scene.shape[pieces], scene.position[pieces] = shapes.shape[option], shapes.position[option]
            scene.members[pieces], scene.part[pieces] = pieces, 0
            pieces += 1
    meter.pieces = meter.size = pieces
    meter.parts, meter.part, meter.clustered = 1, 0, 0
    update_graphs(shapes, scene)


@step
def _gather(shapes: Shapes, scene: SlideScene) -> bool:
    """List the members of the part. Returns whether they have to be parted."""
    meter, size, is_group = scene.meter, 0, True
    for word in range(scene.words):
        scene.sets[PART * scene.words + word] = 0
    for piece in range(meter.pieces):
        if scene.part[piece] == meter.part:
            scene.members[size] = piece
            scene.sets[PART * scene.words + (piece >> 6)] |= 1 << (piece & 63)
            group = shapes.group[scene.shape[piece]]
            is_group &= group != 0 and group == shapes.group[scene.shape[scene.members[0]]]
            size += 1
    meter.size = size
    meter.work += meter.pieces
    return size > 1 and not is_group


@step
def _may_stay_whole(shapes: Shapes, scene: SlideScene) -> bool:
    shared = -1
    for member in range(scene.meter.size):
        shared &= shapes.group_bits[scene.shape[scene.members[member]]]
    return shared != 0


@step
def _slot_of(scene: SlideScene, states: States, state: int) -> int:
    """The slot that holds an equal state, or else the empty one where this belongs."""
    meter, size = scene.meter, scene.meter.size
    slot: int = shift_right(states.digest[state], 28) & (meter.slots - 1)
    while states.slots[slot] >= meter.stamp:
        other = states.slots[slot] - meter.stamp
        if states.digest[other] == states.digest[state]:
            difference = 0
            for member in range(size):
                difference |= (
                    states.positions[other * size + member] ^ states.positions[state * size + member]
                )
            if not difference:
                break
        slot = (slot + 1) & (meter.slots - 1)
    return slot


@step
def _add_state(scene: SlideScene, states: States, moving: int, by: int) -> None:
    """Queue the state in which a set has moved from where it is in the scene, unless that was met before."""
    meter, first = scene.meter, scene.members[0]
    state, digest, origin = meter.states, 0, scene.position[first] + by * has(scene, moving, first)
    for member in range(meter.size):
        piece = scene.members[member]
        position = scene.position[piece] + by * has(scene, moving, piece) - origin
        states.positions[state * meter.size + member], digest = position, mixed(digest, position)
    states.digest[state], states.parent[state] = digest, meter.head
    meter.work += meter.size
    slot = _slot_of(scene, states, state)
    if states.slots[slot] < meter.stamp:
        states.slots[slot] = meter.stamp + state
        meter.states += 1
        if 2 * meter.states > meter.slots:
            meter.stamp, meter.slots = meter.stamp + meter.states, 2 * meter.slots
            for earlier in range(meter.states):
                states.slots[_slot_of(scene, states, earlier)] = meter.stamp + earlier


@step
def _begin(scene: SlideScene, states: States) -> None:
    meter = scene.meter
    meter.stamp += meter.states + 1
    meter.head, meter.states, meter.slots = 0, 0, arrays.FIRST_STATES
    _add_state(scene, states, PART, 0)


@step
def _enter(shapes: Shapes, scene: SlideScene, states: States) -> None:
    """Put the members where the state at the head of the queue has them."""
    meter = scene.meter
    for member in range(meter.size):
        piece, position = scene.members[member], states.positions[meter.head * meter.size + member]
        scene.shift[member], scene.position[piece] = position - scene.position[piece], position
    update_graphs(shapes, scene)
    meter.nodes += 1


@step
def _can_separate(shapes: Shapes, scene: SlideScene) -> bool:
    """If so, MOVING is the smallest set that can slide away, and `direction` says where to."""
    meter, least = scene.meter, scene.meter.size
    for axis in range(shapes.axes):
        for graph in range(arrays.GRAPHS_PER_AXIS * axis + MEETS, arrays.GRAPHS_PER_AXIS * axis + MEETS + 2):
            copy_set(scene, PART, arrays.UNSEEN)
            size = next_sink(scene, graph)
            if size == meter.size:
                break
            while size:
                if size < least:
                    least, meter.direction = size, graph
                    copy_set(scene, AHEAD, MOVING)
                if least == 1:
                    return True
                size = next_sink(scene, graph)
    return bool(least < meter.size)


@step
def _separate(scene: SlideScene) -> None:
    for member in range(scene.meter.size):
        if has(scene, MOVING, scene.members[member]):
            scene.part[scene.members[member]] = scene.meter.parts
    scene.meter.parts += 1


@step
def _step_sinks(shapes: Shapes, scene: SlideScene, states: States) -> None:
    for axis in range(shapes.axes):
        for backward in range(2):
            graph = arrays.GRAPHS_PER_AXIS * axis + arrays.PUSHES + backward
            copy_set(scene, PART, arrays.UNSEEN)
            size = next_sink(scene, graph)
            if size == scene.meter.size:
                break
            while size:
                _add_state(scene, states, AHEAD, shapes.step[axis] * (1 - 2 * backward))
                size = next_sink(scene, graph)


@step
def _face(scene: SlideScene, axis: int) -> None:
    """Make ready to list the closed sets of an axis. Backward is the same as forward for the others."""
    meter, words = scene.meter, scene.words
    meter.direction, meter.distance = arrays.GRAPHS_PER_AXIS * axis + arrays.PUSHES, 0
    for member in range(meter.size):
        reach(scene, meter.direction, scene.members[member], AHEAD)
        for word in range(words):
            scene.closures[member * words + word] = scene.sets[AHEAD * words + word]
    for word in range(words):
        scene.sets[MOVING * words + word] = 0


@step
def _next_closed_set(scene: SlideScene) -> bool:
    """Ganter's algorithm, on MOVING. False once that is the whole part, which comes last."""
    words, moving = scene.words, MOVING * scene.words
    scene.meter.work += scene.meter.size * words
    for member in range(scene.meter.size - 1, -1, -1):
        piece = scene.members[member]
        scene.sets[moving + (piece >> 6)] ^= 1 << (piece & 63)
        if not has(scene, MOVING, piece):
            continue
        earlier = 0  # what it pushes among the pieces before it, and is not in the set
        for word in range((piece >> 6) + 1):
            before = -1 if word < piece >> 6 else ~(-1 << (piece & 63))
            earlier |= scene.closures[member * words + word] & before & ~scene.sets[moving + word]
        if not earlier:
            for pusher in range(member + 1):
                if has(scene, MOVING, scene.members[pusher]):
                    for word in range(words):
                        scene.sets[moving + word] |= scene.closures[pusher * words + word]
            break
        scene.sets[moving + (piece >> 6)] ^= 1 << (piece & 63)
    left = 0
    for word in range(words):
        left |= scene.sets[PART * words + word] & ~scene.sets[moving + word]
    return left != 0


@step
def _is_stopped(shapes: Shapes, scene: SlideScene, by: int) -> bool:
    """Whether MOVING, having slid so far, touches a piece in its way."""
    meter, words = scene.meter, scene.words
    rows = (meter.direction - arrays.PUSHES + MEETS) * scene.capacity
    for member in range(meter.size):
        piece = scene.members[member]
        for word in range(words * has(scene, MOVING, piece)):
            others = scene.graphs[(rows + piece) * words + word] & scene.sets[PART * words + word]
            others &= ~scene.sets[MOVING * words + word]
            while others:
                other, others = 64 * word + lowest(others), without_lowest(others)
                offset = scene.position[other] - scene.position[piece] - by
                meter.work += 1
                if relation_at(shapes, scene, piece, other, offset) >> meter.direction & 1:
                    return True
    return False


@step
def _slide(shapes: Shapes, scene: SlideScene, states: States) -> bool:
    """Queue the next of all the moves from the state at hand. False if there is none left."""
    meter = scene.meter
    axis = meter.direction // arrays.GRAPHS_PER_AXIS
    while not meter.distance and not _next_closed_set(scene):
        axis += 1
        if axis == shapes.axes:
            return False
        _face(scene, axis)
    meter.distance += 1
    _add_state(scene, states, MOVING, meter.distance * shapes.step[axis])
    if _is_stopped(shapes, scene, meter.distance * shapes.step[axis]):
        meter.distance = 0
    return True


@step
def _conclude(scene: SlideScene, assemblies: Assemblies, apart: int) -> None:
    assemblies.apart[scene.meter.row] = apart
    scene.meter.row, scene.meter.phase = scene.meter.row + 1, arrays.LOAD


@step
def moves_to(states: States, state: int) -> int:
    moves = 0
    while state:
        state, moves = states.parent[state], moves + 1
    return moves


@kernel
def take_apart(
    fewest_moves: bool, tables: Shapes, setting: SlideScene, room: States, rows: Assemblies, budget: int
) -> int:
    """Go on from the meter's row, and return why it stopped.

    FULL: `room` must grow. CLUSTERED: the last row comes apart only if groups can hold its parts.
    PARTED, only for the fewest moves: the newest part has left, from the state at the head.
    """
    shapes, scene, states, assemblies = raw((tables, setting, room, rows))
    meter = scene.meter
    limit = meter.work + budget
    while meter.work < limit:
        if meter.phase == arrays.LOAD:
            if meter.row == assemblies.height:
                return arrays.FINISHED
            _load(shapes, scene, assemblies)
            meter.phase = arrays.BEGIN
        elif meter.phase == arrays.BEGIN:
            if meter.part == meter.parts:
                _conclude(scene, assemblies, 1)
                if meter.clustered and not assemblies.first_only:
                    return arrays.CLUSTERED
            elif _gather(shapes, scene):
                _begin(scene, states)
                meter.phase = arrays.VISIT
            else:
                meter.part += 1
        elif meter.states + 2 * shapes.axes * meter.size >= states.capacity:
            return arrays.FULL
        elif fewest_moves and meter.phase == arrays.SLIDE:
            if not _slide(shapes, scene, states):
                meter.head, meter.phase = meter.head + 1, arrays.VISIT
        elif meter.head == meter.states:
            if _may_stay_whole(shapes, scene):
                meter.part, meter.clustered, meter.phase = meter.part + 1, 1, arrays.BEGIN
            else:
                _conclude(scene, assemblies, 0)
        else:
            _enter(shapes, scene, states)
            if _can_separate(shapes, scene):
                _separate(scene)
                meter.phase = arrays.BEGIN
                if fewest_moves and assemblies.first_only:
                    _conclude(scene, assemblies, moves_to(states, meter.head) + 2)
                elif fewest_moves:
                    return arrays.PARTED
            elif fewest_moves:
                _face(scene, 0)
                meter.phase = arrays.SLIDE
            else:
                _step_sinks(shapes, scene, states)
                meter.head += 1
    return arrays.PAUSED
