- { scopes: [user-library-modify], system: Spotify, library: spotipy, host: api.spotify.com, neededFor: 'saved_\w+_(add|delete)$', narrower: user-library-read }
- { scopes: [user-follow-modify], system: Spotify, library: spotipy, host: api.spotify.com, neededFor: 'follow_(artists|users)$', narrower: user-follow-read }
- { scopes: [ugc-image-upload], system: Spotify, library: spotipy, host: api.spotify.com, neededFor: 'upload_cover_image$', narrower: the playlist scopes alone }
- { scopes: [playlist-modify-public, playlist-modify-private], system: Spotify, library: spotipy, host: api.spotify.com,
    neededFor: 'playlist_(add|create|change|remove|reorder|replace|upload|follow|unfollow)|follow_playlist$', narrower: playlist-read-private }
- { scopes: [user-modify-playback-state], system: Spotify, library: spotipy, host: api.spotify.com,
    neededFor: '\.((start|pause|transfer)_playback|add_to_queue|(next|previous|seek)_track|volume|shuffle|repeat)$', narrower: user-read-playback-state }
