import contextlib
import json
import random
from pathlib import Path

import pytest
from conftest import FIRST, KIB, SECOND, Array

import memlens

THIRD = 0x44000000
STORED = Path(__file__).with_name("plan-1.json")
HOT = {"unused": Array(FIRST), "tablé": Array(SECOND)}
FIGURES = ("advice", "reason", "method", "set_aside", "speedups", "low", "resident_after", "window_reaches")


@pytest.mark.parametrize(("bulk", "method"), [(True, "marks"), (False, "window")])
def test_a_loaded_plan_gains_the_same_on_new_arrays(gpu, tmp_path, bulk, method):
    tuned = memlens.tune(lambda: gpu.step([(SECOND, 512 * KIB)], bulk), HOT)
    tuned.save(tmp_path / "plan.json")
    plan = memlens.load(tmp_path / "plan.json", hot={"tablé": Array(THIRD), "unused": Array(SECOND)})
    assert (plan.method, str(plan), plan.kept) == (method, str(tuned), tuned.kept)
    assert [getattr(plan, name) for name in FIGURES] == [getattr(tuned, name) for name in FIGURES]
    with plan.applied():
        assert memlens.census(lambda: gpu.step([(THIRD, 512 * KIB)], bulk), Array(THIRD)) == {0: 1}
    plan.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads((tmp_path / "plan.json").read_text())
    assert len(list(tmp_path.iterdir())) == 2


def test_a_plan_to_change_nothing_loads_too(gpu, step, tmp_path):
    memlens.tune(step, Array(SECOND), seconds=0.01).save(tmp_path / "plan.json")
    with memlens.load(tmp_path / "plan.json", Array(FIRST), step=step).applied() as plan:
        assert (plan.advice, plan.step, gpu.state.persisting_bytes) == ("out-of-time", step, 0)


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_opens_however_an_editor_saved_it(tmp_path, encoding):
    text = json.dumps(json.loads(STORED.read_text()), indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    (tmp_path / "plan.json").write_bytes(text.encode(encoding))
    plan = memlens.load(tmp_path / "plan.json", HOT)
    assert (plan.method, plan.set_aside, plan.kept["tablé"]) == ("marks", 768 * KIB, 1)


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize(
    ("change", "hot", "words"),
    [
        ({"gpu": "Other GPU"}, HOT, "tuned on Other GPU, and this is Made-up GPU"),
        ({}, {"unused": Array(FIRST), "table": Array(SECOND)}, "'tablé' is missing; array 'table' is new"),
        ({}, HOT | {"unused": Array(FIRST, (4,))}, "'unused' had 524288 bytes, and has 16"),
        ({}, [Array(FIRST)] * 300, "and 297 more$"),
        ({"memlens_plan": 2}, HOT, "has format 2"),
        ({"method": "luck"}, HOT, "method is 'luck'"),
        ({"method": "node-windows"}, HOT, "needs the `graph`"),
        ({"set_aside": "3 MiB"}, HOT, "set_aside is '3 MiB'"),
        ({"set_aside": 2**30}, HOT, "sets aside at most"),
    ],
)
def test_what_differs_is_named(tmp_path, change, hot, words):
    (tmp_path / "plan.json").write_text(json.dumps(json.loads(STORED.read_text()) | change))
    with pytest.raises(memlens.Error, match=words):
        memlens.load(tmp_path / "plan.json", hot)


@pytest.mark.usefixtures("gpu")
def test_a_damaged_file_gives_a_plan_that_applies_or_an_error(tmp_path):
    path, text, chance = tmp_path / "plan.json", STORED.read_text(), random.Random(1)
    for content in ["", "[]", "{}", "[" * 10**5, text[:-9], text + " " * 2**24]:
        path.write_text(content)
        with pytest.raises(memlens.Error, match="is no plan"):
            memlens.load(path, HOT)
    for _ in range(500):
        saved = json.loads(text)
        holder = chance.choice([saved, saved["arrays"]["unused"]])
        holder[chance.choice(list(holder))] = chance.choice([None, -1, 0, 0.5, 10**400, "", [], [None], {}, 1e999])
        path.write_text(json.dumps(saved))
        plan = None
        with contextlib.suppress(memlens.Error):
            plan = memlens.load(path, HOT)
        if plan:
            with plan.applied():
                assert all(0 <= share <= 1 for share in plan.kept.values())
                assert "times as fast" in str(plan)
