"""`python -m core` is `cutfront` in a checkout."""

from core.cli.main import main

raise SystemExit(main())
