import sys

from lvqdash.cli import main

sys.exit(main())
