-- Opens a draft, prints what is underlined as JSON, and corrects the first mistake if it has a fix.
local setup, draft, encoding = unpack(arg)
local status
assert(loadstring(setup))()
vim.lsp.config("dac", {
  capabilities = { general = { positionEncodings = { encoding } }, experimental = { dacStatus = true } },
  handlers = { ["dac/status"] = function(_, params) status = params end },
  on_exit = function(code) if code ~= 0 then os.exit(1) end end,
})
vim.cmd("filetype on")
vim.cmd.edit(draft)
assert(vim.wait(300000, function() return status end), "the server did not start")
local client = vim.lsp.get_clients({ name = "dac" })[1]

local function settle()
  assert(vim.wait(600000, function()
    return status and status.state == "done" and status.version == vim.lsp.util.buf_versions[1]
  end), "the check did not end")
end

local function underlined()
  return vim.tbl_map(function(d)
    local text = vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})
    return { code = d.code, text = table.concat(text, "\n") }
  end, vim.diagnostic.get(0))
end

settle()
local result = { encoding = client.offset_encoding, before = underlined() }
local first = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
local here = vim.lsp.util.make_position_params(0, client.offset_encoding)
result.hover = client:request_sync("textDocument/hover", here, 60000).result.contents.value
local tick = vim.b.changedtick
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
if vim.wait(20000, function() return vim.b.changedtick ~= tick end) then settle() end
result.after = underlined()
result.text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
io.stdout:write(vim.json.encode(result))
