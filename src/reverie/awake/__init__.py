"""Takes messages in: redacts them, bundles them into episodes, observes and indexes them."""
