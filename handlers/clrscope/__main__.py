from clrscope.handlers.server.cli import main

raise SystemExit(main())
