"""``python -m xaccel`` reports the build and the GPUs."""

from . import info

if __name__ == "__main__":
    print(info())
