import { keepToken, token } from './data/token.js'

export function TokenForm({ onGiven }: { onGiven(): void }) {
  return (
    <form
      class="panel gate"
      onSubmit={(event) => {
        event.preventDefault()
        keepToken(String(new FormData(event.currentTarget).get('token')).trim())
        onGiven()
      }}
    >
      <h1>{token() ? 'That token was refused' : 'This page needs its token'}</h1>
      <p>
        Open the address that <code>shiftledger serve</code> printed when it last started, or paste it or its token
        here.
      </p>
      <label>
        Token
        <input name="token" type="password" autocomplete="off" required />
      </label>
      <button type="submit" class="primary">
        Open
      </button>
    </form>
  )
}
