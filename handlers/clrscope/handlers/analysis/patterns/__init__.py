"""What frameworks find in an assembly at run time: endpoints, services, entities and message handlers."""
