import pytest

from reverie import InputError, Memory, NotFoundError, Predicate, PropertyDef, TypeDef


def owners(memory):
    return sorted(fact.subject for fact in memory.facts())


def own_in_turn(memory, first, second):
    memory.state("Ines", "owns", first, at="2026-01-01")
    memory.state("Kofi", "owns", second, at="2026-02-01")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("glaze-mixer", "the glaze mixer"),
        ("GlazeMixer", "`glaze_mixer`"),
        ("the booking service", "booking"),
        ("POT-12", "pot 12"),
        ("the pottery wheel", "the potery wheel"),
        ("the delivery scheudle", "the delivery schedule"),
        ("the orders db", "the orders database"),
        ("the kubernetes dashboard", "the k8s dashboard"),
        ("the clay inv report", "the clay inventory report"),
        ("the kiln temperature log export", "the KTL export"),
    ],
)
def test_spellings_merge(memory, first, second):
    own_in_turn(memory, first, second)
    assert owners(memory) == ["Kofi"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("POT-73", "POT-37"),
        ("the car rota", "the carpet rota"),
        ("the pg rota", "the packing rota"),
        ("the water tank", "the waiter tank"),
        ("the shop api v1", "the shop api v2"),
        ("the shop api", "the shop api v2"),
        ("billing", "the billing migration"),
        ("the C++ client", "the C# client"),
        ("release 1.12", "release 11.2"),
    ],
)
def test_near_twins_stay_apart(memory, first, second):
    own_in_turn(memory, first, second)
    assert owners(memory) == ["Ines", "Kofi"]


def test_an_entity_keeps_its_first_name_and_its_aliases(memory):
    own_in_turn(memory, "glaze-mixer", "the glaze mixer")
    entity = memory.graph.entity("Glaze Mixer")
    assert (entity.name, entity.type, entity.aliases) == ("glaze-mixer", "system", ["the glaze mixer"])


def test_a_first_name_means_one_person_until_a_second_has_it(memory):
    memory.remember("hello", author="Tomas Berg", at="2026-01-01")
    memory.state("Tomas", "owns", "the kiln", at="2026-02-01")
    assert owners(memory) == ["Tomas Berg"]
    memory.remember("hello", author="Tomas Ruiz", at="2026-01-15")
    memory.sleep()
    assert owners(memory) == ["Tomas"]


def test_a_merge_by_hand_survives_sleep_and_can_be_undone(memory):
    own_in_turn(memory, "the kiln", "Big Bertha")
    merge = memory.graph.merge("Big Bertha", "the kiln")
    memory.state("Noor", "owns", "big bertha", at="2026-03-01")
    memory.sleep()
    assert [(fact.subject, fact.object) for fact in memory.facts()] == [("Noor", "the kiln")]
    memory.graph.undo(merge)
    assert owners(memory) == ["Ines", "Noor"]


def test_a_split_by_hand_survives_sleep_and_can_be_undone(memory):
    own_in_turn(memory, "the booking service", "booking")
    split = memory.graph.split("booking")
    memory.state("Noor", "owns", "booking", at="2026-03-01")
    memory.sleep()
    assert owners(memory) == ["Ines", "Noor"]
    memory.graph.undo(split)
    assert owners(memory) == ["Noor"]


def test_a_person_and_a_thing_cannot_be_merged_nor_an_unknown_name(memory):
    memory.state("Ines", "owns", "the kiln")
    with pytest.raises(InputError, match="two people, or two things"):
        memory.graph.merge("Ines", "the kiln")
    with pytest.raises(NotFoundError):
        memory.graph.merge("the wheel", "the kiln")


@pytest.mark.parametrize(
    ("relation", "options", "cause"),
    [
        (("Ines", "adores", "the kiln"), {}, "not one of the predicates"),
        (("the fair", "due", "soonish"), {}, "must be a date"),
        (("the van", "owns", "the kiln"), {"subject_type": "system"}, "must be person or party"),
    ],
)
def test_the_ontology_refuses_a_relation_that_does_not_fit(memory, relation, options, cause):
    with pytest.raises(InputError, match=cause):
        memory.state(*relation, **options)
    assert memory.status().messages == 0


def test_a_defined_type_inherits_and_validates_properties_in_its_group_alone(db):
    with Memory(db, "pottery") as memory, Memory(db, "bakery") as other:
        memory.graph.define(TypeDef("machine", "system", properties=[PropertyDef("serial", required=True)]))
        memory.graph.define(TypeDef("oven", "machine", properties=[PropertyDef("degrees", "int")]))
        ontology = memory.graph.ontology
        assert ontology.is_a("oven", "entity")
        assert [each.name for each in ontology.infer_properties("oven")] == ["serial", "degrees"]
        with pytest.raises(InputError, match=r"'serial' is required.*'degrees' must be of type int"):
            memory.graph.describe("the kiln", "oven", {"degrees": "hot"})
        memory.graph.describe("the kiln", "oven", {"serial": "K1", "degrees": 1300})
        assert [entity.name for entity in memory.graph.entities("machine")] == ["the kiln"]
        assert "oven" not in other.graph.ontology.types


def test_a_defined_predicate_closes_the_side_that_it_declares_single(memory):
    memory.graph.define(Predicate("kept_in", ["system"], ["system"], single="object"))
    memory.state("the clay", "kept_in", "the cellar", at="2026-01-01")
    memory.state("the glaze", "kept_in", "the cellar", at="2026-01-02")
    memory.state("the clay", "kept_in", "the shed", at="2026-02-01")
    assert [fact.object for fact in memory.facts()] == ["the cellar", "the shed"]


@pytest.mark.parametrize(
    "definition",
    [TypeDef("person"), TypeDef("oven", "machine"), TypeDef("Oven!"), Predicate("heats", ["oven"])],
)
def test_a_definition_that_does_not_fit_is_refused(memory, definition):
    with pytest.raises(InputError):
        memory.graph.define(definition)
