"""The checkpoint file.

docs/internals/checkpoint-file.md describes the format. Files of every released format must stay readable.
"""

import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np

from dlx import atomic
from dlx.errors import InputError
from dlx.model.matrix import Array, Task
from dlx.runtime import format_1
from dlx.runtime.state import BurnsideTerm, QuestionState, Shares, Snapshot, StreamedRows, WeightedTask

FORMAT = 2
_RECORD = "dlx-checkpoint.json"
_SLICE_BYTES = 1 << 20


def write(path: Path, states: Sequence[QuestionState], is_over: bool) -> None:
    """All or nothing: the file is written beside its place, forced to disk, and then moved there."""
    draft = path.with_name(path.name + ".partial")
    draft.unlink(missing_ok=True)  # a run that was killed may have left one, of many gigabytes
    with atomic.written(path, draft) as file:
        _write_archive(file, states, is_over)


def _write_archive(file: IO[bytes], states: Sequence[QuestionState], is_over: bool) -> None:
    record = {
        "format": FORMAT,
        "finished": is_over and all(state.finished for state in states),
        "found": hex(states[-1].found),
        "questions": list(map(_state_as_json, states)),
    }
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_RECORD, json.dumps(record), zipfile.ZIP_DEFLATED)
        for number, state in enumerate(states):
            for index, (_, _, at) in enumerate(state.terms):
                for name, array in {**(at.layers or {}), **at.queues}.items():
                    with archive.open(f"{number}/{index}/{name}.npy", "w", force_zip64=True) as member:
                        _write_array(member, array)


def _write_array(member: IO[bytes], array: Array | StreamedRows) -> None:
    if isinstance(array, StreamedRows):
        header = {"descr": "<i8", "fortran_order": False, "shape": array.shape}
        np.lib.format.write_array_header_1_0(member, header)
        member.writelines(np.ascontiguousarray(rows, "<i8").data for rows in array.slices())
    else:
        np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def _state_as_json(state: QuestionState) -> dict[str, Any]:
    return {
        "problem": state.problem,
        "question": state.question,
        "label": state.label,
        "found": hex(state.found),  # Python refuses to write very long numbers in decimal
        "terms": list(map(_term_as_json, state.terms)),
    }


def _term_as_json(term: BurnsideTerm) -> dict[str, Any]:
    at = term.snapshot
    where_needed = {
        "plan": at.plan,
        "counts": _counts_as_json(at.counts),
        "witness": at.witness,
        "queues": list(at.queues),
        "settled": _counts_as_json(at.settled),
        "shares": at.shares and {**at.shares._asdict(), "totals": list(map(hex, at.shares.totals))},
    }
    return {
        "weight": term.weight,
        "symmetry": term.symmetry,
        "engine": at.engine,
        "found": hex(at.found),
        "fraction": at.fraction,
        "tasks": list(_tasks_as_json(at.tasks)),
        "layers": None if at.layers is None else list(at.layers),
        **{key: value for key, value in where_needed.items() if value},
    }


def _counts_as_json(counts: Mapping[int, int]) -> dict[str, str]:
    return {hex(key): hex(count) for key, count in counts.items()}


def _counts_from_json(stored: dict[str, str]) -> dict[int, int]:
    return {int(key, 16): int(count, 16) for key, count in stored.items()}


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


def read(path: Path) -> list[QuestionState]:
    try:
        with zipfile.ZipFile(path) as archive:
            record = json.loads(archive.read(_RECORD))
            if record["format"] == 1:
                states = [format_1.migrated(_state_from_json(archive, "", record), _numbers(record["held"]))]
            elif record["format"] == FORMAT:
                stored = enumerate(record["questions"])
                states = [_state_from_json(archive, f"{number}/", each) for number, each in stored]
            else:
                version = record["format"]
                raise InputError(f"{path}: a checkpoint of format {version!r}, which needs a newer version")
        for rows in (
            rows for state in states for term in state.terms for rows in term.snapshot.queues.values()
        ):
            if not isinstance(rows, np.ndarray) or rows.ndim != 2 or rows.dtype != np.int32:
                raise ValueError("a queue is no table of options")
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib, json and numpy each have their own ways to fail
        raise InputError(f"{path}: damaged, or not a checkpoint ({error})") from error
    return states


def _state_from_json(archive: zipfile.ZipFile, folder: str, stored: dict[str, Any]) -> QuestionState:
    terms = [_term_from_json(archive, f"{folder}{index}", term) for index, term in enumerate(stored["terms"])]
    state = QuestionState(tuple(terms), stored["problem"], stored["question"], stored.get("label", ""))
    if hex(state.found) != stored["found"]:
        raise ValueError("its counts do not add up")
    return state


def _term_from_json(archive: zipfile.ZipFile, folder: str, term: dict[str, Any]) -> BurnsideTerm:
    def arrays(names: list[str]) -> dict[str, Any]:
        return {name: _read_array(archive, f"{folder}/{name}") for name in names}

    (weight,) = _numbers([term["weight"]])
    snapshot = Snapshot(
        engine=term["engine"],
        found=int(term["found"], 16),
        tasks=tuple(_tasks_from_json(term["tasks"])),
        layers=None if term["layers"] is None else arrays(term["layers"]),
        fraction=min(max(float(term["fraction"]), 0.0), 1.0),
        plan=tuple(map(int, term.get("plan", ()))),
        counts=_counts_from_json(term.get("counts", {})),
        witness=_numbers(term.get("witness", [])),
        queues=arrays(term.get("queues", [])),
        settled=_counts_from_json(term.get("settled", {})),
        shares=_shares_from_json(term["shares"]) if "shares" in term else None,
    )
    symmetry = None if term["symmetry"] is None else list(_numbers(term["symmetry"]))
    return BurnsideTerm(weight, symmetry, snapshot)


def _shares_from_json(stored: dict[str, Any]) -> Shares:
    done, first, *later = _numbers([stored["done"], *(int(total, 16) for total in stored["totals"])])
    return Shares(str(stored["plan"]), done, (first, *later), bool(stored["is_reduced"]))


def _read_array(archive: zipfile.ZipFile, name: str) -> Array | StreamedRows:
    if name[-1].isdigit():  # a chunk of a layer, which may not fit this machine
        return _StoredRows(archive, f"{name}.npy")
    with archive.open(f"{name}.npy") as member:
        values: Array = np.lib.format.read_array(member, allow_pickle=False)
        member.read()  # the checksum is tested at the end
    return values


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
