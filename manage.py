#!/usr/bin/env python
from harborconsole.__main__ import main

if __name__ == "__main__":
    main()
