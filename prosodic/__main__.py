import sys

from prosodic.cli._main import main

sys.exit(main())
