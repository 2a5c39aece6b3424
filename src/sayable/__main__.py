from sayable.cli import main

raise SystemExit(main())
