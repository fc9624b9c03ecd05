from gridarena._cli import main

raise SystemExit(main())
