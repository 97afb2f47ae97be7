"""The screens of the app. They show and ask; the sitting does the talking to the server."""
