"""The screens of the app. They show and ask; the presenters decide."""
