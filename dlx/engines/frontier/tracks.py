"""What a sweep keeps of its layers as it goes forward."""

from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.memory import Memory


class Track:
    """Keeps only the latest layer."""

    looks_back = False  # whether a layer is still needed when the next has been made

    def __init__(self, layer: Layer) -> None:
        self.layer = layer

    def next_stop(self, stop: int) -> int:
        """The furthest step at which it wants the next layer, on the way to `stop`."""
        return stop

    def add(self, layer: Layer) -> None:
        self.layer = layer


class History(Track):
    """Goes on from the last of `layers`, and appends the latest layer and as many on the way as fit.

    They are evenly spaced: when the room is full, every second one is dropped. A `dense` history asks for a
    layer after every step until then. Otherwise it takes the layers as they come, often several steps apart.
    """

    looks_back = True

    def __init__(self, layers: list[Layer], memory: Memory, most_bytes: int, *, dense: bool = False) -> None:
        super().__init__(layers[-1])
        self._layers = layers
        self._first = len(layers)  # the place of the first layer that it adds
        self._is_dense = dense
        self._room = min(most_bytes, (memory.limit - memory.used) // 4)
        self._bytes = 0  # of the layers that it has added, except the latest
        self._gap = 1  # the fewest steps between two layers that it keeps

    def next_stop(self, stop: int) -> int:
        return min(self.layer.step + self._gap, stop) if self._is_dense else stop

    def add(self, layer: Layer) -> None:
        layers = self._layers
        if len(layers) > self._first:
            if layers[-1].step - layers[-2].step < self._gap:
                layers.pop()
            else:
                self._bytes += layers[-1].bytes
        layers.append(layer)
        self.layer = layer
        while self._bytes > self._room and len(layers) > self._first + 2:
            self._thin_out()

    def _thin_out(self) -> None:
        layers, first = self._layers, self._first
        layers[first:-1] = layers[first + 1 : -1 : 2]
        self._bytes = sum(layer.bytes for layer in layers[first:-1])
        steps = layers[-1].step - layers[first - 1].step
        self._gap = max(self._gap, steps // (len(layers) - first))
