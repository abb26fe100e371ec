import multiprocessing
import sys

from mocaviewer.cli.main import main

if __name__ == "__main__":
    # In the application bundle, a worker process starts as this same program.
    multiprocessing.freeze_support()
    sys.exit(main())
