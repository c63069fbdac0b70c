title: Framework patterns
position: 100

kinds:
  frameworkpatterns.endpoints: A page of ASP.NET Core endpoints.
  frameworkpatterns.services: A page of dependency injection registrations.
  frameworkpatterns.efentities: A page of Entity Framework entity sets.
  frameworkpatterns.handlers: A page of MediatR handlers.

argumentSets:
  PatternArguments:
    uses: [AssemblyArguments, MoreAssembliesArguments, PageArguments, ProjectionArguments]

shapes:
  EndpointFilters:
    properties:
      routeContains: string?
      httpMethod: string?
      includeNonPublic: boolean

  EndpointSummary:
    properties:
      kind: {type: string, enum: [controller, minimalApi, minimalApiGroup]}
      httpMethods: {type: array, items: string, nullable: true, description: Empty for any; null if not known.}
      route: {type: string, nullable: true, description: With group and controller prefixes. Null if not known.}
      routeEnd: {type: string, optional: true, description: The part that is known of a route that is null.}
      routeNote: {type: string, optional: true, description: Why route is null.}
      handler: {type: string, nullable: true, description: "Type.Method, or Type.Method (lambda)."}

  EndpointDetail:
    extends: [EndpointSummary, SourcePosition]
    properties:
      assemblyPath: string
      handlerType: string?
      handlerMethod: {type: string, nullable: true, description: "For a lambda, the method that holds it."}
      registeredIn: {type: string, nullable: true, description: The method that maps it; null for a controller.}

  RegistrationFilters:
    properties:
      serviceType: string?
      implementationType: string?
      lifetime: string?
      caseSensitive: boolean

  RegistrationSummary:
    description: Null stands for what is only known at run time.
    properties:
      lifetime: string?
      service: string?
      implementation: {type: string, nullable: true, description: Null for a factory or an instance.}
      createdType: {type: string, optional: true, description: What the factory or the instance is made as.}
      serviceKey: {anyOf: [string, integer], optional: true}
      registeredIn: string

  RegistrationDetail:
    extends: [RegistrationSummary, SourcePosition]
    properties:
      assemblyPath: string
      registrationMethod: string
      registrationKind: {type: string, enum: [type, factory, instance]}
      isTryAdd: boolean
      isKeyed: boolean

  EntitySetFilters:
    properties:
      contextType: string?
      entityType: string?
      caseSensitive: boolean
      includeNonPublic: boolean

  EntitySetItem:
    properties:
      context: string
      property: string
      entity: string
      assemblyPath: {type: string, optional: true, description: With projection=full.}

  MessageHandlerFilters:
    properties:
      messageType: string?
      kind: string?
      caseSensitive: boolean
      includeNonPublic: boolean

  MessageHandlerItem:
    properties:
      kind: {type: string, enum: [request, notification, stream, behavior]}
      handler: string
      message: string
      response: string?
      assemblyPath: {type: string, optional: true, description: With projection=full.}
      interface: {type: string, optional: true, description: With projection=full.}

tools:
  find_endpoints:
    group: frameworks
    description: >
      List ASP.NET Core endpoints with their full routes and handlers: controller actions and minimal APIs, with
      MapGroup prefixes joined. Pass the output folder as additionalAssemblies if other projects map routes.
    effect: reads
    input:
      uses: [PatternArguments, NonPublicArguments]
      properties:
        routeContains: {type: string, description: "Part of the route, in any case."}
        httpMethod: {type: string, description: Such as GET. Endpoints that take any method match too.}
    kind: frameworkpatterns.endpoints
    links: true
    output:
      extends: [ScanPage]
      properties:
        filters: EndpointFilters
        results: {type: array, items: {anyOf: [EndpointDetail, EndpointSummary]}}
    examples:
      - title: The routes under a prefix
        arguments: {assemblyPath: WebShop/bin/Debug/net10.0/WebShop.dll, routeContains: /api/v1/items}
      - title: Where a method is handled
        arguments: {assemblyPath: WebShop/bin/Debug/net10.0/WebShop.dll, routeContains: orders, httpMethod: delete, projection: full}

  find_service_registrations:
    group: frameworks
    description: >
      List dependency injection registrations with lifetime, service and implementation: AddScoped and its kin, TryAdd,
      keyed and hosted services, and ServiceDescriptor. Use it to learn what is injected for an interface.
    effect: reads
    input:
      uses: [PatternArguments, CaseArguments]
      properties:
        serviceType: {type: string, description: "Such as IClock or IRepository<>."}
        implementationType: {type: string, description: Also matches what a factory creates.}
        lifetime: {type: string, enum: [singleton, scoped, transient], description: Only this lifetime.}
    kind: frameworkpatterns.services
    links: true
    output:
      extends: [ScanPage]
      properties:
        filters: RegistrationFilters
        results: {type: array, items: {anyOf: [RegistrationDetail, RegistrationSummary]}}
    examples:
      - title: What is injected for an interface
        arguments: {assemblyPath: WebShop/bin/Debug/net10.0/WebShop.dll, serviceType: "IRepository<>"}

  find_ef_entities:
    group: frameworks
    description: List the DbSet<T> properties, own and inherited, of each Entity Framework DbContext.
    effect: reads
    input:
      uses: [PatternArguments, CaseArguments, NonPublicArguments]
      properties:
        contextType: {type: string, description: Only this context.}
        entityType: {type: string, description: Only sets of this entity.}
    kind: frameworkpatterns.efentities
    links: true
    output:
      extends: [ScanPage]
      properties:
        filters: EntitySetFilters
        results: EntitySetItem[]
    examples:
      - title: The entities of a context
        arguments: {assemblyPath: WebShop/bin/Debug/net10.0/WebShop.dll, contextType: ShopContext}

  find_handlers:
    group: frameworks
    description: >
      List MediatR and Mediator handlers and pipeline behaviors with their message and response types. Use it to find
      what runs for a Send or a Publish. Handlers are often internal: set includeNonPublic.
    effect: reads
    input:
      uses: [PatternArguments, CaseArguments, NonPublicArguments]
      properties:
        messageType: {type: string, description: Only handlers of this request or notification.}
        kind: {type: string, enum: [request, notification, stream, behavior], description: Only this kind.}
    kind: frameworkpatterns.handlers
    links: true
    output:
      extends: [ScanPage]
      properties:
        filters: MessageHandlerFilters
        results: MessageHandlerItem[]
    examples:
      - title: What handles a request
        arguments: {assemblyPath: WebShop/bin/Debug/net10.0/WebShop.dll, messageType: GetOrder, projection: full}
