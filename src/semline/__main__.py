"""`python -m semline`."""

import sys

from semline.cli.main import main

sys.exit(main())
