from clrscope.handlers.cli.main import main

raise SystemExit(main())
