"""`python -m reverie`."""

from reverie.cli import main

raise SystemExit(main())
