"""Types of node, predicates between them, and the rules that a write must meet."""

from reverie.ontology.defaults import DEFAULT_ONTOLOGY
from reverie.ontology.model import LITERALS, Ontology, Predicate, PropertyDef, TypeDef

__all__ = ["DEFAULT_ONTOLOGY", "LITERALS", "Ontology", "Predicate", "PropertyDef", "TypeDef"]
