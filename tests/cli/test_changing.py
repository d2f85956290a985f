import io

import pytest


class Keyboard(io.StringIO):
    def isatty(self):
        return True


def owners(reverie):
    return [fact["subject"] for fact in reverie.json("facts")]


def test_remember_reads_standard_input(reverie, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\ufeffCafé at nine\n".encode())))
    stored = reverie.json("remember", "-", "--source-id", "n1", "--channel", "plans", "--origin", "agent")
    assert [stored[key] for key in ("text", "source_id", "channel", "origin")] == [
        "Café at nine",
        "n1",
        "plans",
        "agent",
    ]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("Café".encode("utf-16"))))
    assert "UTF-8" in reverie.refused("remember", "-")


def test_a_rejected_fact_gives_way_until_the_correction_is_undone(reverie, handover):
    made = reverie.json("correct", "reject", reverie.json("facts")[0]["id"], "--note", "Only a joke")
    assert owners(reverie) == ["Dana"]
    reverie.ok("correct", "undo", made["id"])
    assert owners(reverie) == ["Omar"]
    history = reverie.ok("correct", "history")
    assert history.startswith("reject: Omar owns billing")
    assert ("undone" in history, "Only a joke" in history) == (True, True)


def test_a_fact_can_be_edited_and_annotated(reverie, handover):
    reverie.ok("correct", "edit", reverie.json("facts")[0]["id"], "--subject", "Noor")
    reverie.ok("correct", "annotate", reverie.json("facts")[0]["id"], "Until", "summer")
    shown = reverie.ok("facts")
    assert shown.startswith("Noor owns billing")
    assert "Note  Until summer" in shown


def test_names_can_be_merged_and_split(reverie, handover):
    reverie.ok("state", "Noor", "owns", "invoicing", "--at", "2026-04-01")
    reverie.ok("correct", "merge", "invoicing", "billing")
    assert owners(reverie) == ["Noor"]
    reverie.ok("correct", "split", "invoicing")
    assert sorted(owners(reverie)) == ["Noor", "Omar"]


def test_a_defined_type_checks_the_entities_described_with_it(reverie):
    reverie.ok(
        "ontology", "type", "kiln", "--parent", "system", "--required", "litres:int", "--property", "model"
    )
    assert "kiln  litres: int (required), model: str" in reverie.ok("ontology", "show")
    assert "litres" in reverie.refused("ontology", "describe", "Bertha", "kiln")
    assert "JSON" in reverie.refused("ontology", "describe", "Bertha", "kiln", "litres=many")
    assert "name=value" in reverie.refused("ontology", "describe", "Bertha", "kiln", "litres")
    reverie.ok("ontology", "describe", "Bertha", "kiln", "litres=200", "model=300")
    assert reverie.json("entities", "Bertha")["properties"] == {"litres": 200, "model": "300"}


def test_a_defined_predicate_can_be_stated(reverie):
    assert "fires" in reverie.refused("state", "Dana", "fires", "Bertha")
    reverie.ok(
        "ontology", "predicate", "fires", "--domain", "person", "--range", "system", "--single", "subject"
    )
    reverie.ok("state", "Dana", "fires", "Bertha", "--at", "2026-01-01")
    reverie.ok("state", "Omar", "fires", "Bertha", "--at", "2026-02-01")
    assert owners(reverie) == ["Omar"]


def test_forget_removes_nothing_in_a_dry_run_or_unconfirmed(reverie, handover):
    assert reverie.ok("forget", "--channel", "ops", "--dry-run").startswith("Would forget 1 message")
    assert "--yes" in reverie.refused("forget", "--channel", "ops")
    assert owners(reverie) == ["Omar"]
    assert reverie.ok("forget", "--channel", "ops", "--yes").startswith("Forgot 1 message")
    assert owners(reverie) == ["Dana"]


@pytest.mark.parametrize(("typed", "left"), [("y\n", 1), ("n\n", 2), ("\n", 2), ("", 2)])
def test_forget_asks_on_a_terminal(reverie, handover, monkeypatch, typed, left):
    monkeypatch.setattr("sys.stdin", Keyboard(typed))
    assert "This removes 1 message" in reverie("forget", "--author", "Ines Roy").err
    assert reverie.json("status")["messages"] == left


def test_naming_a_group_does_not_forget_it(reverie, handover):
    reverie.ok("remember", "Kept", "--group", "other")
    assert "--everything" in reverie.refused("forget", "--group", "default", "--yes")
    assert "or else" in reverie.refused("forget", "--everything", "--channel", "ops", "--yes")
    assert reverie.json("forget", "--everything", "--yes")["messages"] == 2
    assert [reverie.json("status", "--group", name)["messages"] for name in ("default", "other")] == [0, 1]
