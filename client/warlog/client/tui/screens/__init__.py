"""The screens of the app. They show and ask; the joined does the talking to the server."""
