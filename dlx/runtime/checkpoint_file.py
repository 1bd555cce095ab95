"""The checkpoint file.

docs/internals/checkpoint-file.md describes the format. Files of every released format must stay readable.
"""

import hashlib
import json
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from dlx import atomic
from dlx.errors import InputError, NotThisWay
from dlx.model.matrix import Array, Matrix, Task
from dlx.runtime.state import BurnsideTerm, RunState, Snapshot, StreamedRows, WeightedTask

FORMAT = 1
_RECORD = "dlx-checkpoint.json"
_SLICE_BYTES = 1 << 20


def fingerprint(matrix: Matrix, task: Task) -> str:
    """Of the problem alone: no hint, name or setting changes it."""
    parts = matrix.starts, matrix.items, matrix.colors, matrix.low, matrix.high, *map(sorted, task)
    return digest(*parts)


def digest(*parts: Any) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(len(part).to_bytes(8, "little"))
        hashed.update(np.ascontiguousarray(part, "<i8").tobytes())
    return hashed.hexdigest()


def write(path: Path, state: RunState, problem: str, question: str) -> None:
    """All or nothing: the file is written beside its place, forced to disk, and then moved there."""
    record = {
        "format": FORMAT,
        "problem": problem,
        "question": question,
        "finished": all(term.snapshot.finished for term in state.terms),
        "found": hex(state.found),
        "held": state.held,
        "terms": [_term_as_json(term) for term in state.terms],
    }
    draft = path.with_name(path.name + ".partial")
    draft.unlink(missing_ok=True)  # a run that was killed may have left one, of many gigabytes
    with atomic.written(path, draft) as file:
        _write_archive(file, record, state)


def _write_archive(file: IO[bytes], record: dict[str, Any], state: RunState) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_RECORD, json.dumps(record), zipfile.ZIP_DEFLATED)
        for index, term in enumerate(state.terms):
            for name, array in (term.snapshot.layers or {}).items():
                with archive.open(f"{index}/{name}.npy", "w", force_zip64=True) as member:
                    if isinstance(array, StreamedRows):
                        header = {"descr": "<i8", "fortran_order": False, "shape": array.shape}
                        np.lib.format.write_array_header_1_0(member, header)
                        member.writelines(np.ascontiguousarray(rows, "<i8").data for rows in array.slices())
                    else:
                        np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def _term_as_json(term: BurnsideTerm) -> dict[str, Any]:
    at = term.snapshot
    return {
        "weight": term.weight,
        "symmetry": term.symmetry,
        "engine": at.engine,
        "found": hex(at.found),  # Python refuses to write very long numbers in decimal
        "fraction": at.fraction,
        "tasks": list(_tasks_as_json(at.tasks)),
        "layers": None if at.layers is None else list(at.layers),
    }


def _tasks_as_json(tasks: Iterable[WeightedTask]) -> Iterator[dict[str, Any]]:
    """A list is stored as how many it keeps of the task before, then the rest. Deep paths repeat much."""
    earlier = Task()
    for task, weight in tasks:
        kept = [_common_length(old, new) for old, new in zip(earlier, task, strict=True)]
        lists = {name: [keep, *new[keep:]] for name, keep, new in zip(Task._fields, kept, task, strict=True)}
        yield {"weight": weight, **lists}
        earlier = task


def _common_length(first: tuple[int, ...], second: tuple[int, ...]) -> int:
    """Of some common start, not far short of the longest."""
    length, step = min(len(first), len(second)), 1
    while first[:length] != second[:length]:
        length, step = max(length - step, 0), step * 4
    return length


def _tasks_from_json(stored: list[dict[str, Any]]) -> Iterator[WeightedTask]:
    task = Task()
    for entry in stored:
        lists = [_numbers(entry[name]) for name in Task._fields]
        task = Task(*(old[: new[0]] + new[1:] for old, new in zip(task, lists, strict=True)))
        yield WeightedTask(task, *_numbers([entry["weight"]]))


def read(path: Path, problem: str, question: str) -> RunState:
    try:
        with zipfile.ZipFile(path) as archive:
            record = json.loads(archive.read(_RECORD))
            _require_same(path, record, problem, question)
            terms = [_term_from_json(archive, index, term) for index, term in enumerate(record["terms"])]
        state = RunState(tuple(terms), _numbers(record["held"]))
        if hex(state.found) != record["found"]:
            raise ValueError("its counts do not add up")
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib, json and numpy each have their own ways to fail
        raise InputError(f"{path}: damaged, or not a checkpoint ({error})") from error
    return state


def _require_same(path: Path, record: dict[str, Any], problem: str, question: str) -> None:
    if record["format"] != FORMAT:
        raise InputError(f"{path}: a checkpoint of format {record['format']!r}, which needs a newer version")
    if record["problem"] != problem:
        raise NotThisWay(f"{path}: this checkpoint belongs to another problem")
    if record["question"] != question:
        raise InputError(f"{path}: this checkpoint is for {record['question']!r}, not for {question!r}")


def _term_from_json(archive: zipfile.ZipFile, index: int, term: dict[str, Any]) -> BurnsideTerm:
    def array(name: str) -> Array | StreamedRows:
        if name[-1].isdigit():  # a chunk of a layer, which may not fit this machine
            return _StoredRows(archive, f"{index}/{name}.npy")
        with archive.open(f"{index}/{name}.npy") as member:
            values: Array = np.lib.format.read_array(member, allow_pickle=False)
            member.read()  # the checksum is tested at the end
        return values

    (weight,) = _numbers([term["weight"]])
    snapshot = Snapshot(
        term["engine"],
        int(term["found"], 16),
        tuple(_tasks_from_json(term["tasks"])),
        None if term["layers"] is None else {name: array(name) for name in term["layers"]},
        min(max(float(term["fraction"]), 0.0), 1.0),
    )
    symmetry = None if term["symmetry"] is None else list(_numbers(term["symmetry"]))
    return BurnsideTerm(weight, symmetry, snapshot)


class _StoredRows(StreamedRows):
    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._path, self._name, self._checksum = str(archive.filename), name, archive.getinfo(name).CRC
        with archive.open(name) as member:
            np.lib.format.read_magic(member)
            (rows, stride), transposed, dtype = np.lib.format.read_array_header_1_0(member)
            self.shape, self._start = (rows, stride), member.tell()
            size = sum(map(len, iter(lambda: member.read(_SLICE_BYTES), b"")))  # which tests the checksum
        if transposed or dtype != "<i8" or size != self.nbytes:
            raise ValueError(f"{name} is no table of words")

    def slices(self) -> Iterator[Array]:
        length = 8 * self.shape[1] * (1 + _SLICE_BYTES // (8 * self.shape[1]))
        with zipfile.ZipFile(self._path) as archive, archive.open(self._name) as member:
            if self._checksum != archive.getinfo(self._name).CRC:
                raise OSError(None, "the checkpoint has changed")
            member.read(self._start)
            while data := member.read(length):
                yield np.frombuffer(data, "<i8").reshape(-1, self.shape[1])


def _numbers(values: list[Any]) -> tuple[int, ...]:
    if not all(type(value) is int and value >= 0 for value in values):
        raise ValueError("something that should be a whole number is not")
    return tuple(values)
