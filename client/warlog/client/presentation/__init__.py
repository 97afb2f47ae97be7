"""What a viewer sees and may do, worked out once. A front end draws it and sends back actions."""
