import sys

from lessonpress.cli import main

if __name__ == "__main__":
    main(["build", *sys.argv[1:]])
